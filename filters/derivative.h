#ifndef HT_FILTERS_DERIVATIVE_H
#define HT_FILTERS_DERIVATIVE_H

#include <stddef.h>

/* Second-order central differences on the given times, one-sided at the ends, as numpy.gradient.
 * Samples that share a time count as one, at their mean. Needs two distinct times. */
void ht_differentiate(const double *times, const double *values, size_t count, double *rates);

/* The first sample after `index` that has a later time, or `count`. */
static inline size_t ht_next_time(const double *times, size_t count, size_t index) {
    size_t next = index + 1;
    while (next < count && times[next] == times[index])
        next++;
    return next;
}

#endif
