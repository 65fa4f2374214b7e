/* The table that `smooth` writes. */
#ifndef HT_PIPELINE_MEASURING_SMOOTHED_H
#define HT_PIPELINE_MEASURING_SMOOTHED_H

#include "core/progress.h"
#include "datasets/samples.h"
#include "filters/smooth.h"

/* A row for each sample, trial by trial, but none for a trial with a problem.
 * A rate too low for the cut-off becomes a trial's problem here. The caller frees the table. */
GString *ht_smoothed_table(ht_samples *samples, ht_smooth_settings settings, int threads,
                           const ht_progress *progress);

#endif
