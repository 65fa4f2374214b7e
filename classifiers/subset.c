#include "classifiers/subset.h"

int *ht_pick_numbers(const int *whole, const int *rows, size_t count) {
    int *part = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        part[i] = whole[rows ? (size_t)rows[i] : i];
    return part;
}

const ht_matrix **ht_pick_sequences(const ht_matrix *const *whole, const int *rows, size_t count) {
    const ht_matrix **part = whole ? g_new(const ht_matrix *, count) : NULL;
    for (size_t i = 0; whole && i < count; i++)
        part[i] = whole[rows ? (size_t)rows[i] : i];
    return part;
}

ht_subset ht_subset_make(const ht_labelled_rows *whole, const int *rows, size_t count) {
    ht_subset subset = {*whole,
                        ht_matrix_rows(whole->features, rows, count),
                        ht_pick_numbers(whole->classes, rows, count),
                        whole->groups ? ht_pick_numbers(whole->groups, rows, count) : NULL,
                        whole->recordings ? ht_pick_numbers(whole->recordings, rows, count) : NULL,
                        ht_pick_sequences(whole->sequences, rows, count)};
    subset.table.sequences = subset.sequences;
    subset.table.features = subset.features;
    subset.table.classes = subset.classes;
    subset.table.groups = subset.groups;
    subset.table.recordings = subset.recordings;
    return subset;
}

void ht_subset_clear(ht_subset *subset) {
    g_free(subset->features);
    g_free(subset->classes);
    g_free(subset->groups);
    g_free(subset->recordings);
    g_free(subset->sequences);
}
