#include "core/spelling.h"

#include <glib.h>
#include <string.h>

/* Levenshtein distance, ignoring ASCII case. */
static size_t edit_distance(const char *first, const char *second) {
    size_t length = strlen(second);
    g_autofree size_t *row = g_new(size_t, length + 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *first; first++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced =
                diagonal + (g_ascii_tolower(*first) != g_ascii_tolower(second[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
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
