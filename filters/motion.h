#ifndef HT_FILTERS_MOTION_H
#define HT_FILTERS_MOTION_H

#include "core/series.h"

#include <math.h>
#include <stdbool.h>

typedef enum {
    HT_SAMPLE_MEASURED,
    HT_SAMPLE_BRIDGED, /* interpolated across a short gap */
    HT_SAMPLE_SPIKE,   /* measured, but far off the path, and replaced */
    HT_SAMPLE_LOST,    /* in a long gap, or before the first or after the last position */
} ht_sample_status;

/* One point's smoothed path with its derivatives, per second. A lost sample has NaN for all but its
 * time; a lone sample between two gaps has a position but NaN derivatives. */
typedef struct {
    size_t count;
    int axes;
    double *time_seconds;
    double *position[HT_MAX_AXES];
    double *velocity[HT_MAX_AXES];
    double *speed;
    double *acceleration; /* the rate of change of `speed`, signed */
    ht_sample_status *status;
    /* True for a sample that stands for missing rows. The others are the series' rows, in order. */
    bool *added;
    size_t bridged_count, spike_count;
    double step_seconds;    /* the usual time between samples; 0 if all share one time */
    double mean_rate_hz;    /* of distinct times, long gaps aside; NaN if there is no step */
    double window_seconds;  /* the span that a derivative draws on, away from the edges */
    double max_gap_seconds; /* a longer gap was not bridged */
    double jitter;          /* how far a measured position usually lies off its neighbours' line */
} ht_motion;

/* The samples are uninitialised but for `added`, which is false. */
ht_motion *ht_motion_new(size_t count, int axes);
void ht_motion_free(ht_motion *motion);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_motion, ht_motion_free)

typedef struct {
    double speed;
    double seconds;         /* its width at half its height */
    double elapsed_seconds; /* from the motion's first sample to the peak */
} ht_peak;

/* The highest peak of speed between two times. Its flanks may lie
 * outside them. All is NaN if nothing moves there. */
ht_peak ht_motion_peak_within(const ht_motion *motion, double from_seconds, double to_seconds);

static inline ht_peak ht_motion_peak(const ht_motion *motion) {
    return ht_motion_peak_within(motion, -INFINITY, INFINITY);
}

static inline double ht_motion_distance(const ht_motion *motion, size_t from, size_t to) {
    double squares = 0;
    for (int axis = 0; axis < motion->axes; axis++) {
        double change = motion->position[axis][to] - motion->position[axis][from];
        squares += change * change;
    }
    return sqrt(squares);
}

#endif
