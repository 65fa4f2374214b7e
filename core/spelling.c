#include "core/spelling.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

static bool same(char first, char second) {
    return g_ascii_tolower(first) == g_ascii_tolower(second);
}

/* Letters added, dropped, replaced or swapped with a neighbour, ignoring ASCII case. */
static size_t edit_distance(const char *first, const char *second) {
    size_t width = strlen(second) + 1;
    g_autofree size_t *rows = g_new(size_t, 3 * width);
    size_t *row = rows, *above = rows + width, *two_above = rows + 2 * width;
    for (size_t j = 0; j < width; j++)
        row[j] = j;
    for (size_t i = 0; first[i]; i++) {
        size_t *spare = two_above;
        two_above = above;
        above = row;
        row = spare;
        row[0] = i + 1;
        for (size_t j = 1; j < width; j++) {
            size_t replaced = above[j - 1] + !same(first[i], second[j - 1]);
            row[j] = MIN(replaced, MIN(above[j], row[j - 1]) + 1);
            if (i > 0 && j > 1 && same(first[i], second[j - 2]) &&
                same(first[i - 1], second[j - 1]))
                row[j] = MIN(row[j], two_above[j - 2] + 1);
        }
    }
    return row[width - 1];
}

const char *ht_nearest_word(const char *word, const char *const *candidates, size_t count) {
    const char *nearest = NULL;
    size_t limit = MIN(strlen(word) / 3 + 2, 5);
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(word, candidates[i]);
        if (distance < limit && distance < strlen(word)) {
            limit = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

const char *ht_meant_word(const char *word, const char *const *candidates, size_t count) {
    const char *nearest = ht_nearest_word(word, candidates, count), *held = NULL, *begun = NULL;
    size_t begun_count = 0;
    for (size_t i = 0; i < count; i++) {
        if (strstr(word, candidates[i]) && strlen(candidates[i]) > (held ? strlen(held) : 2))
            held = candidates[i];
        if (*word && g_str_has_prefix(candidates[i], word) && begun_count++ == 0)
            begun = candidates[i];
    }
    return nearest ? nearest : held ? held : begun_count == 1 ? begun : NULL;
}

char *ht_suggestion(const char *word, const char *names) {
    g_auto(GStrv) candidates = g_strsplit(names, ", ", -1);
    const char *meant =
        ht_meant_word(word, (const char *const *)candidates, g_strv_length(candidates));
    return meant ? g_strdup_printf("; did you mean '%s'?", meant) : g_strdup("");
}
