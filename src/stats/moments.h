/* A running mean and variance, by Welford's update. Start from zeros. */
#ifndef HT_STATS_MOMENTS_H
#define HT_STATS_MOMENTS_H

#include <math.h>

typedef struct {
    double count, mean, squares;
} ht_moments;

/* Passes over a missing value. */
static inline void ht_moments_add(ht_moments *moments, double value) {
    if (!isfinite(value))
        return;
    double change = value - moments->mean;
    moments->mean += change / ++moments->count;
    moments->squares += change * (value - moments->mean);
}

static inline double ht_moments_mean(const ht_moments *moments) {
    return moments->count > 0 ? moments->mean : NAN;
}

static inline double ht_moments_variance(const ht_moments *moments) {
    return moments->count > 1 ? moments->squares / (moments->count - 1) : NAN;
}

#endif
