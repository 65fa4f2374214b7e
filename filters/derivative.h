#ifndef HT_FILTERS_DERIVATIVE_H
#define HT_FILTERS_DERIVATIVE_H

#include "filters/filter.h"

/* Second-order central differences on the given times, one-sided at the ends, as numpy.gradient.
 * Samples that share a time count as one, at their mean. Needs two distinct times. */
void ht_differentiate(const double *times, const double *values, size_t count, double *rates);

/* The filter that only differentiates. */
void ht_differentiate_stretch(const ht_stretch *stretch, const ht_smooth_settings *settings);

/* The first sample after `index` that has a later time, or `count`. */
static inline size_t ht_next_time(const double *times, size_t count, size_t index) {
    size_t next = index + 1;
    while (next < count && times[next] == times[index])
        next++;
    return next;
}

/* The distinct ones. */
static inline size_t ht_count_times(const double *times, size_t count) {
    size_t distinct = count > 0;
    for (size_t i = 1; i < count; i++)
        distinct += times[i] != times[i - 1];
    return distinct;
}

/* Summing differences keeps the mean of equal values exact. */
static inline double ht_mean_of(const double *values, size_t first, size_t end) {
    if (end == first + 1)
        return values[first];
    double sum = 0;
    for (size_t i = first + 1; i < end; i++)
        sum += values[i] - values[first];
    return values[first] + sum / (double)(end - first);
}

#endif
