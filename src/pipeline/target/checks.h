/* Telling a wrong forward axis or a mix of units, from which a tree would learn all the same. */
#ifndef HT_PIPELINE_TARGET_CHECKS_H
#define HT_PIPELINE_TARGET_CHECKS_H

#include "pipeline/trials/participants.h"
#include "predict/aim_trials.h"

/* Sums over samples. Start from zeros. */
typedef struct {
    double samples, distances;
    double alignments[HT_MAX_AXES]; /* of the head's x, y and z with the chosen target */
} ht_aim_habit;

void ht_aim_habit_add(ht_aim_habit *habit, const ht_target_sample *sample, int chosen);

/* `habits` has one for each trial. */
bool ht_aim_check_habits(const ht_aim_trials *trials, const ht_aim_habit *habits,
                         const ht_participants *people, ht_error *error);

#endif
