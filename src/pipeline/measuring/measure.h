/* From a study to each trial's features. */
#ifndef HT_PIPELINE_MEASURING_MEASURE_H
#define HT_PIPELINE_MEASURING_MEASURE_H

#include "pipeline/measuring/plan.h"

/* Measures the trials of the plan. Those with a `track_name` leave their track in `out_folder`.
 * A trial's trouble goes into its outcome; only trouble with the machine makes this fail.
 * An automatic window is chosen here, and left in `settings`. */
bool ht_study_measure(const ht_study *study, ht_settings *settings, const char *out_folder,
                      const ht_progress *progress, GArray *outcomes, ht_error *error);

#endif
