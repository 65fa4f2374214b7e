/* The place that each trial is aimed at: object_x, object_y and object_z of trials.csv. Only the
 * extended features read them; otherwise they are labels like any other. */
#ifndef HT_PIPELINE_TRIALS_TARGETS_H
#define HT_PIPELINE_TRIALS_TARGETS_H

#include "datasets/table.h"
#include "kinematics/extended.h"

/* Fails unless each of their cells is a number or empty. */
bool ht_targets_check(const ht_table *trials, ht_error *error);

ht_target ht_target_of(const ht_table *trials, size_t row);

#endif
