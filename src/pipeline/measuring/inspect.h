/* What a study's videos and samples would be refused for, found without tracking or measuring. */
#ifndef HT_PIPELINE_MEASURING_INSPECT_H
#define HT_PIPELINE_MEASURING_INSPECT_H

#include "pipeline/measuring/plan.h"

/* Opens each video once, in a worker, and adds what is wrong to `settings->problems`. Gives the
 * clips that open their clock and rate, and fails those that could not be tracked. Only trouble
 * with the machine makes it fail. */
bool ht_inspect_videos(GArray *outcomes, const ht_settings *settings, const ht_progress *progress,
                       ht_error *error);

void ht_inspect_samples(const ht_study *study, GArray *outcomes, const ht_settings *settings);

#endif
