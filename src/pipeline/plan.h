/* What can be known of a study's trials before any long work. */
#ifndef HT_PIPELINE_PLAN_H
#define HT_PIPELINE_PLAN_H

#include "datasets/study.h"
#include "pipeline/outcome.h"
#include "pipeline/settings.h"

/* An outcome for each trial, with those that cannot even be tried marked so. Sets `settings->joint`
 * to the point that all trials are analysed by. Fails on what would spoil the whole study, and does
 * no long work. The caller frees the array. */
GArray *ht_study_plan(const ht_study *study, ht_settings *settings, const ht_progress *progress,
                      ht_error *error);

/* For a trial of a planned study. Its own cells win over the options, point by point. */
ht_clip_settings ht_trial_clip_settings(const ht_trial *trial, const ht_settings *settings);

#endif
