#ifndef HT_FILTERS_REGRESSION_KERNELS_H
#define HT_FILTERS_REGRESSION_KERNELS_H

#include "core/cpu.h"
#include "filters/filter.h"

/* One pass of tricube-weighted polynomial fits, one around each sample. */
typedef struct {
    ht_stretch fitted; /* the times, and where the results go */
    const double *measured[HT_MAX_AXES];
    const double *radius_seconds; /* per sample, above 0; the weight reaches 0 there */
    /* Per sample, or NULL for all 1. With it, a velocity is left as it is where too little weight
     * remains to tell a better one. */
    const double *robustness;
    int degree; /* 1 or 2, for the position; the velocity is always a parabola's */
} ht_regression;

typedef struct {
    void (*fit)(const ht_regression *regression);
} ht_regression_kernels;

HT_DECLARE_KERNELS(ht_regression_kernels, ht_regression_kernel_table);

#endif
