#include "core/linalg.h"

#include "core/blas/plugin.h"
#include "core/plugin.h"

#include <stdatomic.h>

static const ht_blas_plugin *load(ht_error *error) {
    /* Remembered, since asking the loader again takes longer than a small product. */
    static const ht_blas_plugin *_Atomic loaded;
    if (!loaded)
        loaded = ht_plugin_load("blas", "linear algebra", "OpenBLAS", error);
    return loaded;
}

bool ht_linalg_load(ht_error *error) {
    return load(error) != NULL;
}

static const ht_blas_plugin *blas(void) {
    ht_error error;
    const ht_blas_plugin *plugin = load(&error);
    if (!plugin)
        g_error("%s", error.message);
    return plugin;
}

static size_t stride_or(size_t stride, size_t row_length) {
    return stride ? stride : MAX(row_length, 1);
}

static ht_product with_strides(ht_product product) {
    product.left_stride =
        stride_or(product.left_stride, product.transpose_left ? product.rows : product.depth);
    product.right_stride =
        stride_or(product.right_stride, product.transpose_right ? product.depth : product.columns);
    product.result_stride = stride_or(product.result_stride, product.columns);
    return product;
}

void ht_multiply_doubles(ht_product product, const double *left, const double *right,
                         double *result) {
    blas()->multiply_doubles(with_strides(product), left, right, result);
}

static ht_matrix *product_of(const ht_matrix *left, const ht_matrix *right, bool transpose_right) {
    ht_matrix *result = ht_matrix_new(left->rows, transpose_right ? right->rows : right->columns);
    ht_multiply_doubles((ht_product){result->rows, result->columns, left->columns,
                                     .transpose_right = transpose_right, .scale = 1},
                        left->values, right->values, result->values);
    return result;
}

ht_matrix *ht_matrix_product(const ht_matrix *left, const ht_matrix *right) {
    return product_of(left, right, false);
}

ht_matrix *ht_matrix_row_products(const ht_matrix *left, const ht_matrix *right) {
    return product_of(left, right, true);
}

ht_matrix *ht_matrix_gram(const ht_matrix *matrix, bool of_rows) {
    size_t size = of_rows ? matrix->rows : matrix->columns;
    ht_matrix *gram = ht_matrix_new(size, size);
    if (matrix->rows > 0 && matrix->columns > 0)
        blas()->upper_gram(matrix, of_rows, gram);
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column < row; column++)
            HT_AT(gram, row, column) = HT_AT(gram, column, row);
    return gram;
}

ht_matrix *ht_symmetric_eigen(const ht_matrix *symmetric, size_t count, double *values) {
    ht_matrix *vectors = ht_matrix_new(count, symmetric->rows);
    if (count > 0)
        blas()->eigen(symmetric, values, vectors);
    return vectors;
}

bool ht_cholesky(ht_matrix *symmetric) {
    return symmetric->rows == 0 || blas()->cholesky(symmetric);
}

void ht_cholesky_solve(const ht_matrix *factor, double *sides, size_t count) {
    if (factor->rows > 0)
        blas()->cholesky_solve(factor, sides, count);
}

bool ht_banded_cholesky(ht_matrix *symmetric, const int *ends) {
    return blas()->banded_cholesky(symmetric, ends);
}

void ht_banded_solve(const ht_matrix *factor, const int *ends, double *sides, size_t count) {
    blas()->banded_solve(factor, ends, sides, count);
}
