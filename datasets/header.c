#include "datasets/header.h"

#include "core/spelling.h"

#include <string.h>

char *ht_column_key(const char *name) {
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = g_utf8_casefold(valid, -1);
    return g_strdelimit(g_utf8_normalize(folded, -1, G_NORMALIZE_NFKC), " ", '_');
}

ht_header *ht_header_new(const char *path, const char *const *names, int count, ht_error *error) {
    ht_header *header = g_new(ht_header, 1);
    *header = (ht_header){g_strdup(path), .count = count, g_new0(char *, count + 1),
                          g_new0(char *, count + 1)};
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (int column = 0; column < count; column++) {
        header->names[column] = g_strdup(names[column]);
        header->keys[column] = ht_column_key(names[column]);
        if (*names[column] && !g_hash_table_add(seen, header->keys[column])) {
            bool is_number = !names[column][strspn(names[column], "0123456789.,-")];
            ht_error_set(
                error, HT_ERROR_INPUT, "%s: two columns are called '%s'; %s", path, names[column],
                is_number ? "the first row must name the columns" : "rename or remove one");
            ht_header_free(header);
            return NULL;
        }
    }
    return header;
}

void ht_header_free(ht_header *header) {
    if (!header)
        return;
    g_strfreev(header->names);
    g_strfreev(header->keys);
    g_free(header->path);
    g_free(header);
}

int ht_header_find(const ht_header *header, const char *name) {
    g_autofree char *key = ht_column_key(name);
    for (int column = 0; *key && column < header->count; column++)
        if (strcmp(header->keys[column], key) == 0)
            return column;
    return HT_NO_COLUMN;
}

bool ht_header_require(const ht_header *header, const char *name, int *column, ht_error *error) {
    *column = ht_header_find(header, name);
    if (*column != HT_NO_COLUMN)
        return true;
    const char *nearest =
        ht_nearest_word(name, (const char *const *)header->names, (size_t)header->count);
    if (nearest)
        return ht_fail(error, "%s: there is no column '%s'; did you mean '%s'?", header->path, name,
                       nearest);
    g_autofree char *names = g_strjoinv(", ", header->names);
    return ht_fail(error, "%s: there is no column '%s'; add it, or use one of these: %s",
                   header->path, name, names);
}

bool ht_header_is_identity(const ht_header *header, int column) {
    return g_str_equal(header->keys[column], "participant") ||
           g_str_equal(header->keys[column], "trial");
}

const char *ht_header_name_to_write(const ht_header *header, int column) {
    return ht_header_is_identity(header, column) ? header->keys[column] : header->names[column];
}

bool ht_header_names_files(const ht_header *header, int column) {
    const char *key = header->keys[column];
    return g_str_equal(key, "calibration") ||
           ((g_str_has_prefix(key, "video") || g_str_has_prefix(key, "timestamps")) &&
            g_regex_match_simple("^(video|timestamps)(_\\d+)?$", key, 0, 0));
}

const char *const HT_PEOPLE_COLUMNS[] = {"participant", "subject", "user", "participantid",
                                         "subjectid",   "userid",  "pid",  NULL};

int ht_header_find_people(const ht_header *header) {
    for (const char *const *name = HT_PEOPLE_COLUMNS; *name; name++)
        for (int column = 0; column < header->count; column++) {
            g_autoptr(GString) key = g_string_new(header->keys[column]);
            g_string_replace(key, "_", "", 0);
            if (g_str_equal(key->str, *name))
                return column;
        }
    return HT_NO_COLUMN;
}
