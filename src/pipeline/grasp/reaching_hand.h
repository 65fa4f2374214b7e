/* What a whole recording shows of the hand that makes its reach. */
#ifndef HT_PIPELINE_GRASP_REACHING_HAND_H
#define HT_PIPELINE_GRASP_REACHING_HAND_H

#include "datasets/samples.h"
#include "kinematics/front_end.h"
#include "kinematics/grasp_events.h"

/* As ht_grasp_events_find. */
bool ht_reaching_hand_events(const ht_recording *recording, const ht_skeleton *skeleton,
                             const ht_front_end_settings *settings, ht_grasp_events *events,
                             ht_error *error);

/* The variance of its positions. */
double ht_reaching_hand_spread(const ht_recording *recording, const ht_skeleton *skeleton,
                               const ht_front_end_settings *settings);

#endif
