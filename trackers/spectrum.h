/* The element-wise steps of a correlation filter. */
#ifndef HT_TRACKERS_SPECTRUM_H
#define HT_TRACKERS_SPECTRUM_H

#include "trackers/channels.h"

#include <stdbool.h>

typedef struct {
    /* target = source * window. Gives the target's sum of squares. */
    float (*taper)(const ht_cell_pairs *source, const ht_cells *window, ht_cell_pairs *target);
    /* product = sum over `count` of first * conjugate(second). */
    void (*cross)(const ht_cell_pairs *first, const ht_cell_pairs *second, int count,
                  ht_cell_pairs *product);
    /* Replaces each value v by the real number gain * Re(v) + offset, or, if `exponential`, by e to
     * that power, which must lie between -8 and 1. */
    void (*kernel_values)(ht_cell_pairs *values, float gain, float offset, bool exponential);
    /* model = keep * model + take * sample. Gives the model's sum of squares. */
    float (*blend)(ht_cell_pairs *model, float keep, const ht_cell_pairs *sample, float take);
} ht_spectrum_kernel_table;

HT_DECLARE_KERNELS(ht_spectrum_kernel_table, ht_spectrum_kernels);

#endif
