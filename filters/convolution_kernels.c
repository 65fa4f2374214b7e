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

G_STATIC_ASSERT((int)BLOCK <= HT_FEWEST_FOLDED);

static void fold(const double *level_weights, const double *slope_weights, size_t half,
                 const double *values, size_t count, double *levels, double *slopes) {
    for (size_t next = 0; next < count; next += BLOCK) {
        size_t at = MIN(next, count - BLOCK);
        ht_doubles centre[VECTORS], level[VECTORS] = {0}, slope[VECTORS] = {0};
        memcpy(centre, values + at, sizeof centre);
        for (size_t k = 0; k < half; k++)
            for (size_t v = 0; v < VECTORS; v++) {
                const double *middle = values + at + v * HT_DOUBLE_LANES;
                ht_doubles later = ht_load_doubles(middle + k + 1);
                ht_doubles earlier = ht_load_doubles(middle - k - 1);
                level[v] += level_weights[k] * (later + earlier - 2 * centre[v]);
                slope[v] += slope_weights[k] * (later - earlier);
            }
        for (size_t v = 0; v < VECTORS; v++) {
            ht_store_doubles(levels + at + v * HT_DOUBLE_LANES, centre[v] + level[v]);
            ht_store_doubles(slopes + at + v * HT_DOUBLE_LANES, slope[v]);
        }
    }
}

const ht_convolution_kernels HT_KERNEL_TABLE(ht_convolution_kernel_table) = {slide, fold};
