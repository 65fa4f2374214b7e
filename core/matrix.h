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

#endif
