/* The table that `smooth` writes. */
#ifndef HT_PIPELINE_MEASURING_SMOOTHED_H
#define HT_PIPELINE_MEASURING_SMOOTHED_H

#include "core/progress.h"
#include "core/rows.h"
#include "datasets/samples.h"
#include "filters/smooth.h"

typedef struct ht_smoothed ht_smoothed;

/* Borrows the samples. A rate too low for the cut-off becomes a trial's problem here. */
ht_smoothed *ht_smoothed_new(ht_samples *samples, ht_smooth_settings settings, int threads,
                             const ht_progress *progress);
void ht_smoothed_free(ht_smoothed *smoothed);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_smoothed, ht_smoothed_free)

/* A row for each sample, trial by trial, but none for a trial with a problem. */
ht_rows ht_smoothed_rows(const ht_smoothed *smoothed, int threads);

#endif
