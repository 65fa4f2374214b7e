#include "filters/convolution_kernels.h"

#include "core/vector.h"

enum {
    VECTORS = 4,
    BLOCK = VECTORS * HT_DOUBLE_LANES
};

static void slide(const double *weights, size_t taps, const double *values, size_t count,
                  double *sums) {
    for (size_t next = 0; count >= BLOCK && next < count; next += BLOCK) {
        size_t at = MIN(next, count - BLOCK); /* the last block overlaps the one before */
        ht_doubles sum[VECTORS] = {0};
        for (size_t k = 0; k < taps; k++)
            for (size_t v = 0; v < VECTORS; v++)
                sum[v] += weights[k] * ht_load_doubles(values + at + k + v * HT_DOUBLE_LANES);
        memcpy(sums + at, sum, sizeof sum);
    }
    for (size_t at = 0; count < BLOCK && at < count; at++) {
        sums[at] = 0;
        for (size_t k = 0; k < taps; k++)
            sums[at] += weights[k] * values[at + k];
    }
}

const ht_convolution_kernels HT_KERNEL_TABLE(ht_convolution_kernel_table) = {.slide = slide};
