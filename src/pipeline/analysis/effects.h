/* The step that tests the factors' effects, and its two tables. */
#ifndef HT_PIPELINE_ANALYSIS_EFFECTS_H
#define HT_PIPELINE_ANALYSIS_EFFECTS_H

#include "pipeline/analysis/results.h"

void ht_effects_name_files(GPtrArray *names);

/* Needs `results->labelled`. Leaves `results->effects` NULL if there is no factor to test. */
bool ht_results_find_effects(ht_results *results, ht_error *error);

/* Writes nothing without effects. */
bool ht_results_write_effects(const ht_results *results, const char *folder, ht_error *error);

#endif
