/* The table that `smooth` writes. */
#ifndef HT_PIPELINE_SMOOTHED_H
#define HT_PIPELINE_SMOOTHED_H

#include "datasets/samples.h"
#include "filters/smooth.h"

/* A row for each sample, trial by trial, but none for a trial with a problem. The caller frees it.
 */
GString *ht_smoothed_table(const ht_samples *samples, const ht_smooth_settings *settings,
                           int threads);

#endif
