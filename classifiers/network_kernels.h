/* The arithmetic of neural networks, in single precision. */
#ifndef HT_CLASSIFIERS_NETWORK_KERNELS_H
#define HT_CLASSIFIERS_NETWORK_KERNELS_H

#include "core/cpu.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    HT_UNIT_BLOCK = 16 /* every width and count below is a multiple of this */
};

/* result = left * right. Unlike BLAS it does not repack these small matrices, finishes each unit
 * while it is in a register, and gives a row the same result whatever rows come with it. */
typedef struct {
    size_t rows, depth, width;
    const float *left; /* rows by depth, with any steps */
    size_t left_row_step, left_depth_step;
    const float *right; /* depth by width */
    const float *bias;  /* added to each row; may be NULL */
    const float *gate;  /* rows by width: the result is 0 where this is not above 0; may be NULL */
    bool rectify;       /* negative results become 0 */
    float *result;      /* rows by width */
    bool accumulate;    /* the product is added to what `result` holds */
} ht_layer_product;

typedef struct {
    void (*multiply)(const ht_layer_product *product);
    /* Adds `factor` times each value to its sum, and gives the sum of the squared values. */
    float (*add_scaled)(const float *values, size_t count, float factor, float *sums);
} ht_network_kernels;

HT_DECLARE_KERNELS(ht_network_kernels, ht_network_kernel_table);

#endif
