/* One trial, from its measured positions to its features. */
#ifndef HT_KINEMATICS_MOVEMENT_H
#define HT_KINEMATICS_MOVEMENT_H

#include "filters/smooth.h"
#include "kinematics/features.h"

typedef struct {
    ht_motion *motion;                /* the whole trial */
    ht_segment segment;               /* the part of it that is the movement */
    double features[HT_MAX_FEATURES]; /* NaN where undefined, or not of the set */
} ht_movement;

/* NULL, with the reason in `error`, if the trial must be left out; the caller says which trial it
 * is. Runs on the calling thread. The caller frees the result. */
ht_movement *ht_movement_measure(const ht_series *series, const ht_trial_events *events,
                                 const ht_smooth_settings *smoothing,
                                 const ht_segment_settings *segmenting, ht_error *error);
void ht_movement_free(ht_movement *movement);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_movement, ht_movement_free)

#endif
