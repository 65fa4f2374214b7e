/* A name is first read with fields that hold none of the pattern's punctuation, and failing that
 * with fields that hold anything. Either way, the shortest and the longest reading must agree. */
#include "datasets/pattern.h"

#include "datasets/cell.h"
#include "datasets/header.h"

#include <string.h>

enum {
    MAX_FIELDS = 20,
    READINGS = 4, /* strict and loose, each shortest and longest */
};

/* Such as .c3d or .csv.gz, but not the .5 of gain_1.5. */
#define ENDING "\\.[A-Za-z][A-Za-z0-9]{0,4}(?:\\.gz)?"

struct ht_pattern {
    char *text;
    GPtrArray *fields;
    GRegex *readings[READINGS];
};

static char *valid_name(const char *name) {
    char *valid = g_utf8_make_valid(name, -1);
    ht_cell_compose(valid);
    return valid;
}

static char *without_ending(const char *name) {
    g_autoptr(GRegex) ending = g_regex_new("(?<=[^/])" ENDING "$", 0, 0, NULL);
    return g_regex_replace_literal(ending, name, -1, 0, "", 0, NULL);
}

char *ht_file_stem(const char *path) {
    g_autofree char *base = g_path_get_basename(path), *name = valid_name(base);
    return without_ending(name);
}

/* `pieces` are literal text and fields in turn. */
static bool list_fields(ht_pattern *pattern, char **pieces, GString *punctuation, ht_error *error) {
    for (size_t i = 0; pieces[i]; i++) {
        if (strpbrk(pieces[i], "{}") || (i % 2 && !*pieces[i]))
            return ht_fail_usage(error, "write each field as {NAME}");
        for (const char *letter = pieces[i]; i % 2 == 0 && *letter; letter++)
            if (*letter == ' ' || (g_ascii_ispunct(*letter) && *letter != '*'))
                g_string_append_printf(punctuation, "\\%c", *letter);
        if (i % 2 == 0)
            continue;
        char *key = ht_column_key(pieces[i]);
        bool is_known = g_ptr_array_find_with_equal_func(pattern->fields, key, g_str_equal, NULL);
        g_ptr_array_add(pattern->fields, key);
        if (is_known)
            return ht_fail_usage(error, "{%s} stands twice; put * for one", key);
    }
    if (pattern->fields->len == 0 || pattern->fields->len > MAX_FIELDS)
        return ht_fail_usage(error, "give it 1 to %d fields, as in {participant}_{trial}",
                             MAX_FIELDS);
    g_ptr_array_add(pattern->fields, NULL);
    return true;
}

static GRegex *compile(char **pieces, const char *barred, bool is_shortest) {
    g_autoptr(GString) source = g_string_new("/");
    for (size_t i = 0; pieces[i]; i++) {
        g_autofree char *literal = g_regex_escape_string(pieces[i], -1);
        if (i % 2)
            g_string_append_printf(source, "([^/%s]+)", barred);
        else
            g_string_append(source, literal);
    }
    g_string_replace(source, "\\*", "[^/]*", 0);
    g_string_append_c(source, '$');
    return g_regex_new(source->str, G_REGEX_CASELESS | (is_shortest ? G_REGEX_UNGREEDY : 0), 0,
                       NULL);
}

ht_pattern *ht_pattern_new(const char *text, ht_error *error) {
    g_autoptr(ht_pattern) pattern = g_new0(ht_pattern, 1);
    pattern->text = g_strdelimit(valid_name(text), "\\", '/');
    pattern->fields = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) pieces = g_regex_split_simple("\\{([^{}]*)\\}", pattern->text, 0, 0);
    g_autoptr(GString) punctuation = g_string_new(NULL);
    bool valid = list_fields(pattern, pieces, punctuation, error);
    for (int i = 0; valid && i < READINGS; i++)
        valid = (pattern->readings[i] = compile(pieces, i < 2 ? punctuation->str : "", i % 2)) ||
                ht_fail_usage(error, "is too long; shorten it");
    if (valid)
        return g_steal_pointer(&pattern);
    ht_error_prefix(error, "the pattern '%.200s'", text);
    return NULL;
}

void ht_pattern_free(ht_pattern *pattern) {
    if (!pattern)
        return;
    for (int i = 0; i < READINGS; i++)
        g_clear_pointer(&pattern->readings[i], g_regex_unref);
    g_ptr_array_unref(pattern->fields);
    g_free(pattern->text);
    g_free(pattern);
}

const char *const *ht_pattern_fields(const ht_pattern *pattern) {
    return (const char *const *)pattern->fields->pdata;
}

static GStrv read_fields(const GRegex *reading, const char *name) {
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(reading, name, 0, &match))
        return NULL;
    g_auto(GStrv) groups = g_match_info_fetch_all(match);
    return g_strdupv(groups + 1);
}

static GStrv if_unambiguous(const ht_pattern *pattern, GStrv first, GStrv second, ht_error *error) {
    for (size_t i = 0; second && first[i]; i++)
        if (!g_str_equal(first[i], second[i])) {
            ht_error_set(error, HT_ERROR_INPUT,
                         "by the pattern '%s', its %s could be '%s' or '%s'; spell out more of the "
                         "name in the pattern",
                         pattern->text, ht_pattern_fields(pattern)[i], second[i], first[i]);
            return NULL;
        }
    return g_strdupv(first);
}

GStrv ht_pattern_match(const ht_pattern *pattern, const char *path, ht_error *error) {
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *whole = valid_name(absolute), *bare = without_ending(whole);
    for (int i = 0; i < 2 * READINGS; i += 2) {
        const char *name = i < READINGS ? bare : whole;
        g_auto(GStrv) longest = read_fields(pattern->readings[i % READINGS], name);
        g_auto(GStrv) shortest = read_fields(pattern->readings[i % READINGS + 1], name);
        if (longest)
            return if_unambiguous(pattern, longest, shortest, error);
    }
    ht_error_set(error, HT_ERROR_INPUT,
                 "its name does not fit the pattern '%s'; rename it, or change the pattern",
                 pattern->text);
    return NULL;
}
