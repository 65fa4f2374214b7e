/* What the OpenBLAS plugin offers to core/linalg.c, which fills in strides and keeps empty matrices
 * away. */
#ifndef HT_CORE_BLAS_PLUGIN_H
#define HT_CORE_BLAS_PLUGIN_H

#include "core/linalg.h"

typedef struct {
    void (*multiply_doubles)(ht_product product, const double *left, const double *right,
                             double *result);
    void (*upper_gram)(const ht_matrix *matrix, bool of_rows, ht_matrix *gram);
    /* As many as `vectors` has rows. */
    void (*eigen)(const ht_matrix *symmetric, double *values, ht_matrix *vectors);
    bool (*cholesky)(ht_matrix *symmetric);
    void (*cholesky_solve)(const ht_matrix *factor, double *sides, size_t count);
    bool (*banded_cholesky)(ht_matrix *symmetric, const int *ends);
    void (*banded_solve)(const ht_matrix *factor, const int *ends, double *sides, size_t count);
} ht_blas_plugin;

#endif
