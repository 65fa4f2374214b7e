#include "classifiers/blocks.h"

void ht_blocks_clear(ht_blocks *blocks) {
    g_free(blocks->of_row);
    g_free(blocks->classes);
    g_free(blocks->starts);
    *blocks = (ht_blocks){0};
}

/* False if a recording has several classes, or each is a single trial. */
static bool number_recordings(const ht_labelled_rows *table, const ht_strata *groups,
                              ht_blocks *blocks) {
    int count = 0;
    for (int group = 0; group < groups->count; group++) {
        g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
        for (int i = 0; i < ht_stratum_size(groups, group); i++) {
            int row = ht_stratum_rows(groups, group)[i];
            void *recording = GINT_TO_POINTER(table->recordings[row]);
            if (!g_hash_table_contains(seen, recording)) {
                g_hash_table_insert(seen, recording, GINT_TO_POINTER(count));
                blocks->classes[count++] = table->classes[row];
            }
            blocks->of_row[row] = GPOINTER_TO_INT(g_hash_table_lookup(seen, recording));
            if (blocks->classes[blocks->of_row[row]] != table->classes[row])
                return false;
        }
        blocks->starts[group + 1] = count;
    }
    return (size_t)count < table->features->rows;
}

static bool number_runs(const ht_labelled_rows *table, const ht_strata *groups, ht_blocks *blocks) {
    const double share_of_chance = 1.0 / 3;
    double changes_by_chance = 0;
    int count = 0;
    for (int group = 0; group < groups->count; group++) {
        const int *rows = ht_stratum_rows(groups, group), size = ht_stratum_size(groups, group);
        double sizes[HT_MAX_CLASSES] = {0};
        for (int i = 0; i < size; i++) {
            if (i == 0 || table->classes[rows[i]] != table->classes[rows[i - 1]])
                blocks->classes[count++] = table->classes[rows[i]];
            blocks->of_row[rows[i]] = count - 1;
            sizes[table->classes[rows[i]]]++;
        }
        for (int label = 0; label < table->class_count; label++)
            changes_by_chance += sizes[label] * (size - sizes[label]) / size;
        blocks->starts[group + 1] = count;
    }
    return count - groups->count < share_of_chance * changes_by_chance;
}

ht_blocking ht_blocks_find(const ht_labelled_rows *table, const ht_strata *groups,
                           ht_blocks *blocks) {
    size_t rows = table->features->rows;
    *blocks = (ht_blocks){g_new(int, rows), g_new(int, rows), g_new0(int, groups->count + 1),
                          groups->count};
    if (table->recordings && number_recordings(table, groups, blocks))
        return HT_BLOCKS_RECORDINGS;
    if (number_runs(table, groups, blocks))
        return HT_BLOCKS_RUNS;
    ht_blocks_clear(blocks);
    return HT_BLOCKS_NONE;
}
