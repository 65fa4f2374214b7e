/* The tables that repeat a study's own columns. */
#ifndef HT_PIPELINE_TRIALS_TRIAL_TABLES_H
#define HT_PIPELINE_TRIALS_TRIAL_TABLES_H

#include "pipeline/trials/outcome.h"

/* The start of a row of such a table. */
void ht_append_trial_names(GString *csv, const ht_header *header);
void ht_append_trial_cells(GString *csv, const ht_table *trials, size_t row);

/* A row for each trial that has features: its own columns, then those. The caller frees it. */
GString *ht_features_table(const ht_table *trials, const GArray *outcomes,
                           const ht_feature_settings *features);

/* Every row, with its own columns alone. The caller frees it. */
GString *ht_trials_table(const ht_table *trials);

#endif
