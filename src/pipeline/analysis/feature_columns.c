#include "pipeline/analysis/feature_columns.h"

#include <string.h>

/* As start_x or Start X for startX. */
static int find_in_words(const ht_header *header, const char *name) {
    for (int column = 0; column < header->count; column++) {
        g_autoptr(GString) joined = g_string_new(header->keys[column]);
        g_string_replace(joined, "_", "", 0);
        if (g_ascii_strcasecmp(joined->str, name) == 0)
            return column;
    }
    return HT_NO_COLUMN;
}

static bool has_most(const int *columns, size_t first, size_t end) {
    size_t present = 0;
    for (size_t i = first; i < end; i++)
        present += columns[i] != HT_NO_COLUMN;
    return present > (end - first) / 2;
}

size_t ht_feature_columns(const ht_header *header, int columns[HT_MAX_FEATURES]) {
    int in_words[HT_MAX_FEATURES], renamed = 0;
    for (size_t i = 0; i < HT_MAX_FEATURES; i++) {
        columns[i] = ht_header_find(header, ht_feature_at(i)->name);
        in_words[i] =
            columns[i] == HT_NO_COLUMN ? find_in_words(header, ht_feature_at(i)->name) : columns[i];
        renamed += i < HT_FEATURE_COUNT && in_words[i] != columns[i];
    }
    if (renamed > HT_FEATURE_COUNT / 2)
        memcpy(columns, in_words, sizeof in_words);
    if (!has_most(columns, HT_FEATURE_COUNT, HT_EXTENDED_FEATURES))
        return HT_FEATURE_COUNT;
    return has_most(columns, HT_EXTENDED_FEATURES, HT_MAX_FEATURES) ? HT_MAX_FEATURES
                                                                    : HT_EXTENDED_FEATURES;
}
