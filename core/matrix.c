#include "core/matrix.h"

#include <string.h>

ht_matrix *ht_matrix_rows(const ht_matrix *matrix, const int *rows, size_t count) {
    ht_matrix *copy = ht_matrix_new(count, matrix->columns);
    for (size_t i = 0; i < count; i++)
        memcpy(&HT_AT(copy, i, 0), &HT_AT(matrix, rows ? (size_t)rows[i] : i, 0),
               matrix->columns * sizeof(double));
    return copy;
}

ht_matrix *ht_matrix_means(const ht_matrix *matrix) {
    ht_matrix *means = ht_matrix_new(1, matrix->columns);
    /* Summing differences from the first row keeps a constant column's mean exact. */
    for (size_t row = 1; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            means->values[column] += HT_AT(matrix, row, column) - matrix->values[column];
    for (size_t column = 0; column < matrix->columns; column++)
        means->values[column] =
            matrix->values[column] + means->values[column] / (double)matrix->rows;
    return means;
}

ht_matrix *ht_matrix_centred(const ht_matrix *matrix, const ht_matrix *centre) {
    ht_matrix *centred = ht_matrix_new(matrix->rows, matrix->columns);
    for (size_t row = 0; row < matrix->rows; row++)
        for (size_t column = 0; column < matrix->columns; column++)
            HT_AT(centred, row, column) = HT_AT(matrix, row, column) - centre->values[column];
    return centred;
}
