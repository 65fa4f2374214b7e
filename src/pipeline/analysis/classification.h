/* The steps from a table of features to its evaluation, which `run` and `classify` share. */
#ifndef HT_PIPELINE_ANALYSIS_CLASSIFICATION_H
#define HT_PIPELINE_ANALYSIS_CLASSIFICATION_H

#include "pipeline/analysis/results.h"

bool ht_results_read_features(ht_results *results, const char *path, ht_error *error);

/* An outcome for each row, for a table that comes from no study. */
GArray *ht_outcomes_of_rows(const ht_table *table, const char *label);

/* The rows of the table of features must be the outcomes that are still in use, in order. */
bool ht_results_choose_rows(ht_results *results, ht_error *error);

bool ht_results_classify(ht_results *results, ht_error *error);

#endif
