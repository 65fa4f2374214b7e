/* Every value replaced by one byte that keeps its order within its column. */
#ifndef HT_CLASSIFIERS_BINS_H
#define HT_CLASSIFIERS_BINS_H

#include "core/matrix.h"

#include <stdint.h>

enum {
    HT_BINS = 256
};

typedef struct {
    double lowest[HT_BINS], highest[HT_BINS]; /* of the values in each bin that has any */
} ht_bin_edges;

typedef struct {
    size_t rows, columns;
    uint8_t *codes;      /* row after row */
    ht_bin_edges *edges; /* per column */
    int *varying;        /* the columns with two values or more */
    int varying_count;
} ht_bins;

/* A column's distinct values are spread evenly over the bins, so up to HT_BINS stay apart. */
ht_bins *ht_bins_new(const ht_matrix *values);
void ht_bins_free(ht_bins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_bins, ht_bins_free)

#endif
