#ifndef HT_FILTERS_CONVOLUTION_KERNELS_H
#define HT_FILTERS_CONVOLUTION_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

typedef struct {
    /* sums[i] is the sum over k of weights[k] * values[i + k], for each i below `count`. */
    void (*slide)(const double *weights, size_t taps, const double *values, size_t count,
                  double *sums);
} ht_convolution_kernels;

HT_DECLARE_KERNELS(ht_convolution_kernels, ht_convolution_kernel_table);

#endif
