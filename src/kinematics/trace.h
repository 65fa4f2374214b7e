/* A movement as the fit of its pieces sees it: the steps between short averages of the measured
 * positions, and how far each step can be trusted. No smoother has touched them, so the filter and
 * its window neither widen a piece nor make noise look like one. */
#ifndef HT_KINEMATICS_TRACE_H
#define HT_KINEMATICS_TRACE_H

#include "kinematics/segment.h"

enum {
    HT_MOST_STEPS = 256
};

/* Step i leads from time_seconds[i] to the next. Times count from `origin_seconds`. */
typedef struct {
    int count, axes;
    double origin_seconds;
    double onset_seconds, offset_seconds; /* the steps go on into any rest around these */
    double time_seconds[HT_MOST_STEPS + 1];
    double step[HT_MAX_AXES][HT_MOST_STEPS];
    double speed[HT_MOST_STEPS]; /* calmed by taking in the neighbours */
    double peak_speed;
    int peak;
    /* The steps' covariance is L Lᵀ, with 1 / weight on L's diagonal and `carry` beside it. */
    double weight[HT_MOST_STEPS], carry[HT_MOST_STEPS];
    double whitened[HT_MAX_AXES][HT_MOST_STEPS];
} ht_trace;

/* `motion` was made from `series`. NULL if the movement has too few samples, is too long, or goes
 * nowhere. The caller frees the result with g_free. */
ht_trace *ht_trace_new(const ht_series *series, const ht_motion *motion, const ht_segment *segment);

/* Multiplies by L⁻¹, which makes the errors independent and of variance 1. The values are taken as
 * zero outside `first` to before `end`; returns where they now end. */
int ht_trace_whiten(const ht_trace *trace, double *values, int first, int end);

/* The first step that ends after this time, or the count. */
int ht_trace_step_at(const ht_trace *trace, double seconds);

/* The run of steps around the peak that are faster than this share of it. */
void ht_trace_hump(const ht_trace *trace, double share, int *first, int *last);

#endif
