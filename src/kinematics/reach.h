/* Finding the reach in a motion, from its speeds and its distances from the start. */
#ifndef HT_KINEMATICS_REACH_H
#define HT_KINEMATICS_REACH_H

#include "kinematics/segment.h"

typedef struct {
    size_t onset, offset;
    size_t turn;   /* where the hand heads back, or else the last sample looked at */
    double extent; /* the greatest distance from the start */
} ht_reach;

/* Looks among the samples from `first` to `last`, both of which have a speed; those between may be
 * lost. Fails if nothing moves. */
bool ht_reach_find(const ht_motion *motion, size_t first, size_t last,
                   const ht_segment_settings *settings, ht_reach *reach, ht_error *error);

/* How often, between onset and offset, the hand goes from near its start to far from it. */
size_t ht_reach_count_outings(const ht_motion *motion, const ht_reach *reach);

/* The least shift of the hand that counts as part of the reach after it has paused this long. */
double ht_reach_least_shift(const ht_motion *motion, const ht_reach *reach, double pause_seconds);

#endif
