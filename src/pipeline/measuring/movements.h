/* From one row's positions to its features, or with --split-trials to those of its pieces. */
#ifndef HT_PIPELINE_MEASURING_MOVEMENTS_H
#define HT_PIPELINE_MEASURING_MOVEMENTS_H

#include "pipeline/measuring/plan.h"

ht_trial_events ht_events_of(const ht_trial *trial);

/* Fills the outcome of the study's `row`, or drops it with the reason. Safe on any thread. */
void ht_row_measure(const ht_study *study, size_t row, const ht_settings *settings,
                    const ht_series *series, ht_outcome *outcome);

#endif
