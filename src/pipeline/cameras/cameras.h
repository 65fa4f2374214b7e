/* Which calibration and which cameras each trial of a filmed study has. */
#ifndef HT_PIPELINE_CAMERAS_CAMERAS_H
#define HT_PIPELINE_CAMERAS_CAMERAS_H

#include "datasets/study.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* If the study is calibrated: reads its further views, gives each trial that is in use a `placing`,
 * and sets `settings->length_unit`. Fails if the trials could not be pooled. */
bool ht_cameras_plan(ht_study *study, ht_settings *settings, const ht_progress *progress,
                     GArray *outcomes, ht_error *error);

/* Opens one video of each camera, and fails if it was not calibrated for such pictures. */
bool ht_cameras_try(const GArray *outcomes, const ht_settings *settings, ht_error *error);

#endif
