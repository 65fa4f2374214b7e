#ifndef HT_CORE_MATRIX_H
#define HT_CORE_MATRIX_H

#include <glib.h>

/* Stored row after row. NaN marks a missing value. */
typedef struct {
    size_t rows, columns;
    double values[];
} ht_matrix;

/* Filled with zeros. Free it with g_free. */
static inline ht_matrix *ht_matrix_new(size_t rows, size_t columns) {
    ht_matrix *matrix = g_malloc0(sizeof *matrix + rows * columns * sizeof(double));
    matrix->rows = rows;
    matrix->columns = columns;
    return matrix;
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_matrix, g_free)

#define HT_AT(matrix, row, column) ((matrix)->values[(row) * (matrix)->columns + (column)])

/* A copy of the listed rows (NULL: the first `count`). */
ht_matrix *ht_matrix_rows(const ht_matrix *matrix, const int *rows, size_t count);

/* The mean of each column, as one row. There must be a row, and nothing missing. */
ht_matrix *ht_matrix_means(const ht_matrix *matrix);

/* A copy with the one row of `centre` taken from every row. */
ht_matrix *ht_matrix_centred(const ht_matrix *matrix, const ht_matrix *centre);

#endif
