/* The coordinates of the report's scatter plots. */
#ifndef HT_PIPELINE_ANALYSIS_EMBEDDING_H
#define HT_PIPELINE_ANALYSIS_EMBEDDING_H

#include "pipeline/analysis/results.h"

bool ht_embedding_is_wanted(const ht_settings *settings);

/* After the evaluation. */
bool ht_results_embed(ht_results *results, ht_error *error);

/* embedding.csv, or NULL when there are no plots. */
GString *ht_embedding_table(const ht_results *results);

#endif
