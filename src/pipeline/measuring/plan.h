/* What can be known of a study's trials before any long work. */
#ifndef HT_PIPELINE_MEASURING_PLAN_H
#define HT_PIPELINE_MEASURING_PLAN_H

#include "datasets/study.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* An outcome for each trial, with those that cannot even be tried marked so. Sets
 * `settings->analysed` to the point that all trials are analysed by, and `settings->length_unit`,
 * which the table gets as a column unless it is pixels or unknown. Fails on what would spoil the
 * whole study, and does no long work. The caller frees the array. */
GArray *ht_study_plan(ht_study *study, ht_settings *settings, const ht_progress *progress,
                      ht_error *error);

/* The first part of that, which reads only the tables. `label` may be NULL. */
GArray *ht_study_outcomes(const ht_study *study, const char *label);

#endif
