/* From samples to what is known of each target over a window. Samples are summed in bins of time,
 * counted from the targets' appearance, and a window is a run of whole bins. Training and streams
 * share all of it. */
#ifndef HT_PREDICT_AIM_CUES_H
#define HT_PREDICT_AIM_CUES_H

#include "datasets/skeleton.h"
#include "predict/aim_settings.h"

#include <handtrace/target.h>

#define HT_AIM_BIN_SECONDS 0.05

/* One target in one bin. Start from zeros. */
typedef struct {
    double samples, alignments, distances;
    /* Ortega's score cannot fall below 0, so a bin turns a score s into max(s + rise, floor). */
    double score_rise, score_floor;
} ht_aim_bin;

/* From bin `first` up to, and without, bin `end`. */
typedef struct {
    int first, end;
} ht_aim_window;

/* One target over a window. */
typedef struct {
    int target;
    double alignment, distance, score, radius;
} ht_aim_cues;

/* The bin of a time since the appearance. Clocks that differ by rounding give the same. */
static inline int ht_aim_bin_at(double seconds) {
    return (int)MIN(floor(seconds / HT_AIM_BIN_SECONDS + 1e-4), 1e9);
}

/* The window that ends at `end`, cut at the appearance. */
static inline ht_aim_window ht_aim_window_to(int end, int length) {
    return (ht_aim_window){MAX(end - length, 0), end};
}

static inline bool ht_target_is_there(const ht_target_sphere *target) {
    return !isnan(target->position[0] + target->position[1] + target->position[2]);
}

/* From a row whose joints are the head, the hand, and then `count` targets. Keeps their radii. */
ht_target_sample ht_aim_sample_of(double seconds, const ht_joint_sample *joints,
                                  ht_target_sphere *targets, int count);

bool ht_aim_is_origin(const double position[3]);
/* Makes absent those of the `count` targets that are at the origin. Gives whether there was one. */
bool ht_aim_drop_at_origin(ht_target_sphere *targets, int count);

bool ht_aim_has_target(const ht_target_sample *sample, int count);
/* Whether the quaternion is given, and is far from length 1. */
bool ht_aim_is_bad_turn(const ht_target_sample *sample);
/* The first target that the hand is inside, or -1. */
int ht_aim_touched(const ht_target_sample *sample, int count);

/* The cosine between the head's `forward` axis and the way to the target; NaN if unknown. */
double ht_aim_alignment(const ht_target_sample *sample, int forward, int target);

/* Adds to the `count` targets' `bins`, unless the head or the hand is missing. `step_seconds` have
 * passed since the sample before. */
void ht_aim_add(ht_aim_bin *bins, int count, const ht_target_sample *sample, int forward,
                double step_seconds);

/* Rows of `target_count`. Bin n is in row n modulo `rows`. */
typedef struct {
    ht_aim_bin *bins;
    ht_target_sphere *targets; /* for their radii */
    int rows, target_count;
} ht_aim_history;

static inline ht_aim_bin *ht_aim_row(const ht_aim_history *history, int bin) {
    return history->bins + (size_t)(bin % history->rows) * history->target_count;
}

/* Fills `cues` for the targets that are there at the window's end, and gives their number: 0 if
 * most of the window has no samples. */
int ht_aim_cues_over(const ht_aim_history *history, ht_aim_window window, ht_aim_cues *cues);

#endif
