/* Every value replaced by one byte that keeps its order within its column. */
#ifndef HT_CLASSIFIERS_BINS_H
#define HT_CLASSIFIERS_BINS_H

#include "classifiers/model_settings.h"
#include "core/matrix.h"
#include "core/random.h"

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
/* The same, but past 4,096 rows the bins are those of a sample, which saves most of the sorting. */
ht_bins *ht_bins_by_sample(const ht_matrix *values, int threads);
void ht_bins_free(ht_bins *bins);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_bins, ht_bins_free)

typedef struct {
    ht_model_settings settings;
    ht_bins *bins;
} ht_binned_rows;

/* A model's `prepare` that gives ht_binned_rows, and its `free_prepared`. */
void *ht_binned_rows_new(const ht_matrix *rows, const ht_model_settings *settings);
void ht_binned_rows_free(void *binned);

/* `columns` holds the varying columns. Brings random ones, of those from place `first` on, to the
 * `count` places from `first`. */
void ht_draw_columns(const ht_bins *bins, ht_random *random, int *columns, int first, int count);

typedef struct {
    const uint8_t *codes;
    size_t stride; /* from one row's code to the next */
    const ht_bin_edges *edges;
} ht_coded_column;

/* Moves the rows with codes up to `last_left_code` to the front, and gives their number. If there
 * are rows on both sides, `threshold` is set midway between them. `spare` has room for `count`. */
uint32_t ht_partition_rows(ht_coded_column column, int last_left_code, uint32_t *rows,
                           uint32_t count, uint32_t *spare, double *threshold);

#endif
