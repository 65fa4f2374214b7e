/* Which columns of a table a model learns from. Both fill `feature_columns` and `feature_names`. */
#ifndef HT_PIPELINE_ANALYSIS_INPUTS_H
#define HT_PIPELINE_ANALYSIS_INPUTS_H

#include "pipeline/analysis/labelled.h"

/* Those that --features names, else the measured features, else the other numbers. With a label,
 * it says which it took. */
bool ht_inputs_choose(ht_labelled *labelled, const ht_table *table,
                      const ht_column_settings *settings, const ht_progress *progress,
                      ht_error *error);

/* Passes over the names of the first `features_to_come` features, which are yet to be measured. */
bool ht_inputs_take_named(ht_labelled *labelled, const ht_header *header, const char *list,
                          size_t features_to_come, ht_error *error);

/* Whether `list`, which may be NULL, names the column among others between commas. */
bool ht_inputs_lists(const ht_header *header, int column, const char *list);

#endif
