/* How each clip of a filmed study is started, and which point is analysed. */
#ifndef HT_PIPELINE_TRACKING_STARTS_H
#define HT_PIPELINE_TRACKING_STARTS_H

#include "datasets/study.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* Gives a way to each view that is in use, or fails it. Sets `settings->analysed` and the joints
 * for the hand tracker. Fails on what would spoil the whole study, such as missing hand models. */
bool ht_starts_plan(const ht_study *study, ht_settings *settings, const ht_progress *progress,
                    GArray *outcomes, ht_error *error);

/* For one view of a trial of a planned study. Its own cells win over the options, point by point.
 * One that is started by appearance has its example's points, yet to be found in its own clip. */
ht_clip_settings ht_clip_settings_of(const ht_outcome *clip, const ht_settings *settings);

#endif
