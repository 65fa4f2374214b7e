/* Matrix products, symmetric eigenproblems and solves, by OpenBLAS, which is loaded as a plugin.
 * Each call runs on the calling thread alone, and any threads may call at once. Arrays are stored
 * row after row, and no value may be NaN. */
#ifndef HT_CORE_LINALG_H
#define HT_CORE_LINALG_H

#include "core/error.h"
#include "core/matrix.h"

/* Call it where an error can still be reported: without the plugin, the functions below abort. */
bool ht_linalg_load(ht_error *error);

/* result = scale * left * right + keep * result, where result is rows by columns and the sum runs
 * over `depth`. A transposed operand is stored as its transpose. A stride is the distance between
 * stored rows; 0 means that they have no gaps. */
typedef struct {
    size_t rows, columns, depth;
    bool transpose_left, transpose_right;
    size_t left_stride, right_stride, result_stride;
    double scale, keep;
} ht_product;

void ht_multiply_doubles(ht_product product, const double *left, const double *right,
                         double *result);

/* These return new matrices: left * right, and left * right'. */
ht_matrix *ht_matrix_product(const ht_matrix *left, const ht_matrix *right);
ht_matrix *ht_matrix_row_products(const ht_matrix *left, const ht_matrix *right);

/* matrix' * matrix, or with `of_rows` matrix * matrix', at half the cost of a product. */
ht_matrix *ht_matrix_gram(const ht_matrix *matrix, bool of_rows);

/* The eigenvectors of the `count` largest eigenvalues, a row each, of length 1. `values` receives
 * those eigenvalues, largest first. All are zeros in the rare case that LAPACK gives up. */
ht_matrix *ht_symmetric_eigen(const ht_matrix *symmetric, size_t count, double *values);

/* Replaces a symmetric matrix, of which only the upper triangle is read, by its Cholesky factor.
 * False, with the matrix spoilt, if it is not positive definite. */
bool ht_cholesky(ht_matrix *symmetric);

/* Replaces each of the `count` vectors in `sides`, b, by the x for which symmetric * x = b. */
void ht_cholesky_solve(const ht_matrix *factor, double *sides, size_t count);

/* The same two, sooner, where each row has only zeros from column ends[row] on. `ends` never falls.
 */
bool ht_banded_cholesky(ht_matrix *symmetric, const int *ends);
void ht_banded_solve(const ht_matrix *factor, const int *ends, double *sides, size_t count);

#endif
