#include "core/problems.h"

enum {
    MOST_WHOLE = 5,
    EXAMPLES = 3,
};

typedef struct {
    size_t line;
    const char *message;
} problem;

struct ht_problems {
    GPtrArray *kinds[HT_GRAVITIES]; /* each a GArray of problem, in the order of finding */
    GHashTable *kinds_by_wording, *seen;
    GStringChunk *text;
    GRegex *particulars;
    size_t counts[HT_GRAVITIES];
    bool holds_wrong_usage;
};

ht_problems *ht_problems_new(void) {
    ht_problems *problems = g_new0(ht_problems, 1);
    for (int gravity = 0; gravity < HT_GRAVITIES; gravity++)
        problems->kinds[gravity] = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    problems->kinds_by_wording = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    problems->seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    problems->text = g_string_chunk_new(1 << 16);
    problems->particulars = g_regex_new(
        "(column '[^']*')|(?<!\\w)'.*?'(?!\\w)|[^\\s/]*+/\\S*|-?\\d[\\d.e+-]*", 0, 0, NULL);
    return problems;
}

void ht_problems_free(ht_problems *problems) {
    if (!problems)
        return;
    for (int gravity = 0; gravity < HT_GRAVITIES; gravity++)
        g_ptr_array_unref(problems->kinds[gravity]);
    g_hash_table_unref(problems->kinds_by_wording);
    g_hash_table_unref(problems->seen);
    g_string_chunk_free(problems->text);
    g_regex_unref(problems->particulars);
    g_free(problems);
}

/* What the problems of one kind share. Those without a line cannot be listed by it, so each is a
 * kind of its own. The caller frees it. */
static char *wording(const ht_problems *problems, ht_gravity gravity, size_t line,
                     const char *subject, const char *message) {
    g_autoptr(GString) text = g_string_new(message);
    if (line && subject && *subject)
        g_string_replace(text, subject, "", 0);
    g_autofree char *general =
        line ? g_regex_replace(problems->particulars, text->str, -1, 0, "\\1", 0, NULL) : NULL;
    return g_strdup_printf("%d %d %s", gravity, general != NULL, general ? general : message);
}

void ht_problems_add(ht_problems *problems, ht_gravity gravity, size_t line, const char *subject,
                     const char *message) {
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    if (!g_hash_table_add(problems->seen, g_strdup_printf("%zu %s", line, valid)))
        return;
    g_autofree char *key = wording(problems, gravity, line, subject, valid);
    GArray *kind = g_hash_table_lookup(problems->kinds_by_wording, key);
    if (!kind) {
        g_ptr_array_add(problems->kinds[gravity],
                        kind = g_array_new(FALSE, FALSE, sizeof(problem)));
        g_hash_table_insert(problems->kinds_by_wording, g_steal_pointer(&key), kind);
    }
    problem added = {line, g_string_chunk_insert_const(problems->text, valid)};
    g_array_append_val(kind, added);
    problems->counts[gravity]++;
}

bool ht_problems_pass(ht_problems *problems, size_t line, const ht_error *error) {
    if (!problems)
        return false;
    problems->holds_wrong_usage |= error->kind == HT_ERROR_USAGE;
    ht_problems_add(problems, HT_STOPS_RUN, line, NULL, error->message);
    return true;
}

size_t ht_problems_count(const ht_problems *problems, ht_gravity gravity) {
    return problems->counts[gravity];
}

bool ht_problems_hold_wrong_usage(const ht_problems *problems) {
    return problems->holds_wrong_usage;
}

static int compare_lines(const void *first, const void *second) {
    const problem *a = first, *b = second;
    return (a->line > b->line) - (a->line < b->line);
}

/* As 4-9, 12. */
static void append_lines(const problem *at, const problem *end, GString *text) {
    for (const problem *first = at; at < end; at++) {
        size_t from = at->line;
        g_string_append_printf(text, "%s%zu", at == first ? "" : ", ", from);
        while (at + 1 < end && at[1].line <= at->line + 1)
            at++;
        if (at->line > from)
            g_string_append_printf(text, "-%zu", at->line);
    }
}

static void list_kind(GArray *kind, const char *line_word, GString *text) {
    g_array_sort(kind, compare_lines);
    const problem *first = &g_array_index(kind, problem, 0), *end = first + kind->len, *at = first;
    /* The rows of one video, or of one calibration, share their message. */
    for (; at < first + (kind->len > MOST_WHOLE ? EXAMPLES : kind->len) &&
           (at == first || at->message != at[-1].message);
         at++) {
        g_autofree char *pattern =
            g_strdup_printf(": %ss?( \\d+ and)? %zu\\b(?!, column)", line_word, at->line);
        bool names_line = !at->line || g_regex_match_simple(pattern, at->message, 0, 0);
        if (names_line)
            g_string_append_printf(text, "- %s\n", at->message);
        else
            g_string_append_printf(text, "- trial at %s %zu: %s\n", line_word, at->line,
                                   at->message);
    }
    if (at == end)
        return;
    g_string_append_printf(text, "  and %td more like that, at %s%s ", end - at, line_word,
                           end - at > 1 ? "s" : "");
    append_lines(at, end, text);
    g_string_append_c(text, '\n');
}

void ht_problems_list(const ht_problems *problems, ht_gravity gravity, const char *line_word,
                      GString *text) {
    for (guint i = 0; i < problems->kinds[gravity]->len; i++)
        list_kind(problems->kinds[gravity]->pdata[i], line_word, text);
}
