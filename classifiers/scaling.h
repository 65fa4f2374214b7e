/* Imputation and standardising, learned from the training rows alone. */
#ifndef HT_CLASSIFIERS_SCALING_H
#define HT_CLASSIFIERS_SCALING_H

#include "core/matrix.h"

typedef struct {
    double median;
    double deviation; /* 0 for a column that is constant or always missing */
} ht_column_scale;

/* 0 where the divisor is 0. */
static inline double ht_scaled(double value, double offset, double divisor) {
    /* Keeps squared distances of held-out rows finite in single precision. */
    const double farthest = 1e9;
    double scaled = divisor == 0 ? 0 : (value - offset) / divisor;
    return CLAMP(scaled, -farthest, farthest);
}

/* One per column, from the listed rows (NULL: the first `count`). Free it with g_free. */
ht_column_scale *ht_scales_fit(const ht_matrix *table, const int *rows, size_t count);

/* The listed rows (NULL: the first `count`), scaled. Missing values become the median, 0. */
ht_matrix *ht_scales_apply(const ht_column_scale *scales, const ht_matrix *table, const int *rows,
                           size_t count);

#endif
