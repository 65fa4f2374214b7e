#ifndef HT_SUBPATHS_DISTANCE_KERNELS_H
#define HT_SUBPATHS_DISTANCE_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

/* Legs, the longest first, a coordinate an array. */
typedef struct {
    float *from[3], *step[3], *length;
    size_t count;
} ht_leg_columns;

typedef struct {
    /* The sum of the perpendicular, parallel and angle distances from leg `longer` to each later
     * one, at that one's index in `distances`. */
    void (*distances)(const ht_leg_columns *all, size_t longer, float *distances);
} ht_leg_kernels;

HT_DECLARE_KERNELS(ht_leg_kernels, ht_leg_kernel_table);

#endif
