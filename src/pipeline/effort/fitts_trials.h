/* A table's rows as the trials of a Fitts task. */
#ifndef HT_PIPELINE_EFFORT_FITTS_TRIALS_H
#define HT_PIPELINE_EFFORT_FITTS_TRIALS_H

#include "kinematics/fitts.h"
#include "kinematics/vertical.h"
#include "pipeline/effort/fitts_columns.h"

/* Fails on values that cannot be in the columns' units. The result borrows the table's text. */
ht_fitts *ht_fitts_trials_read(const ht_table *table, const ht_fitts_columns *columns,
                               ht_vertical up, ht_error *error);

#endif
