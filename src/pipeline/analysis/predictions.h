/* From a table that holds a model's inputs to its predictions, and reasons to doubt them. */
#ifndef HT_PIPELINE_ANALYSIS_PREDICTIONS_H
#define HT_PIPELINE_ANALYSIS_PREDICTIONS_H

#include "classifiers/saved.h"
#include "datasets/table.h"

/* A row for each of the table's: its own columns, then the prediction. The caller frees it.
 * `sequences` has one for each row if the model reads them, and else is NULL. */
GString *ht_predictions_table(const ht_saved_model *saved, const ht_table *table,
                              const ht_matrix *const *sequences, int threads,
                              const ht_progress *progress, ht_error *error);

#endif
