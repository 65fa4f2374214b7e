/* Where a trial's movement starts and ends. */
#ifndef HT_KINEMATICS_SEGMENT_H
#define HT_KINEMATICS_SEGMENT_H

#include "core/options.h"
#include "filters/motion.h"

typedef struct {
    const char *segment; /* "auto" or "none" */
    /* Either, unless NaN, replaces the automatic rule with a plain one. Of two, the higher holds.
     */
    double threshold_percent; /* of the peak speed */
    double threshold_speed;
    double least_distance; /* that a movement must cover; NaN for no such rule */
} ht_segment_settings;

ht_segment_settings ht_segment_defaults(void);
extern const ht_option ht_segment_options[];

/* What the table of trials says, on the samples' clock. NaN where it says nothing. */
typedef struct {
    double stimulus_seconds;
    double onset_seconds;
    double offset_seconds; /* offset_time, else grasp_time */
    bool is_excerpt;       /* cut from a longer recording, so its first sample is no stimulus */
} ht_trial_events;

/* The samples from `first` to `last`, both included: at least two, and none of them lost. */
typedef struct {
    size_t first, last;
    double onset_seconds, offset_seconds; /* as given, or else the times of those samples */
} ht_segment;

/* Moves `*before` on to the sample that starts the step in which `elapsed` seconds of the movement
 * have passed, and gives the share of that step. */
static inline double ht_segment_advance(const ht_motion *motion, const ht_segment *segment,
                                        double elapsed, size_t *before) {
    const double *times = motion->time_seconds, start = times[segment->first];
    while (*before + 1 < segment->last && times[*before + 1] - start < elapsed)
        ++*before;
    double step = times[*before + 1] - times[*before];
    return step > 0 ? (elapsed - (times[*before] - start)) / step : 0;
}

/* Whether given times, of which either may be NaN, suit samples from `start` to `end`. `slack` is
 * the longest gap that is bridged. All are in seconds. */
bool ht_segment_check_times(double onset, double offset, double start, double end, double slack,
                            ht_error *error);

/* Whether the stimulus, which may be NaN, can be on the clock of samples from `start` to `end`. */
bool ht_segment_check_stimulus(const ht_trial_events *events, double start, double end,
                               ht_error *error);

/* Fails with the reason why the trial must be left out. The caller says which trial it is. */
bool ht_segment_find(const ht_motion *motion, const ht_trial_events *events,
                     const ht_segment_settings *settings, ht_segment *segment, ht_error *error);

#endif
