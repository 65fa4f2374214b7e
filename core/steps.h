/* The usual step of a clock that may jitter, stand still or skip. */
#ifndef HT_CORE_STEPS_H
#define HT_CORE_STEPS_H

#include <stddef.h>

typedef struct {
    double mean; /* of the usual steps; the median if there are none; 0 if time never advances */
    size_t unusual_count;
} ht_usual_step;

/* Only steps forward count. A usual one lies between `least` and `most` times their median. */
ht_usual_step ht_usual_step_of(const double *seconds, size_t count, double least, double most);

static inline double ht_median_step(const double *seconds, size_t count) {
    return ht_usual_step_of(seconds, count, 1, 1).mean;
}

#endif
