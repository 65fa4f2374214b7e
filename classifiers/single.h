/* Rows for models that compute in single precision. */
#ifndef HT_CLASSIFIERS_SINGLE_H
#define HT_CLASSIFIERS_SINGLE_H

#include <glib.h>

/* Limited so that sums of squares stay finite, even of columns that were not scaled. */
static inline float ht_single(double value) {
    return (float)CLAMP(value, -1e15, 1e15);
}

static inline void ht_singles(const double *values, size_t count, float *singles) {
    for (size_t i = 0; i < count; i++)
        singles[i] = ht_single(values[i]);
}

#endif
