#ifndef HT_FILTERS_CONVOLUTION_KERNELS_H
#define HT_FILTERS_CONVOLUTION_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

enum {
    HT_FEWEST_FOLDED = 32
};

typedef struct {
    /* sums[i] is the sum over k of weights[k] * values[i + k], for each i below `count`. */
    void (*slide)(const double *weights, size_t taps, const double *values, size_t count,
                  double *sums);
    /* For `count` values, at least HT_FEWEST_FOLDED, with `half` more on each side, and weights
     * from the next neighbour outwards: `levels` get the value plus the weighted sum of how far the
     * two neighbours lie above it, and `slopes` that of the later neighbour less the earlier. So at
     * rest both are exact. */
    void (*fold)(const double *level_weights, const double *slope_weights, size_t half,
                 const double *values, size_t count, double *levels, double *slopes);
} ht_convolution_kernels;

HT_DECLARE_KERNELS(ht_convolution_kernels, ht_convolution_kernel_table);

#endif
