/* A grasp model applied to a table of samples, a row out for a row in. */
#ifndef HT_PIPELINE_GRASP_STREAM_H
#define HT_PIPELINE_GRASP_STREAM_H

#include "core/progress.h"
#include "pipeline/output/live_rows.h"

/* `samples` may be "-" for standard input. Also fails, at the end, if no row got a prediction
 * because the samples are unlike those that the model was trained on. */
bool ht_grasp_predict_table(const char *model_path, const char *samples, ht_row_sink sink,
                            void *context, const ht_progress *progress, ht_error *error);

#endif
