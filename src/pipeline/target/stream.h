/* A model of targets applied to a table of samples, a row out for a row in. */
#ifndef HT_PIPELINE_TARGET_STREAM_H
#define HT_PIPELINE_TARGET_STREAM_H

#include "core/progress.h"
#include "pipeline/output/live_rows.h"

typedef struct {
    const char *model;
    const char *samples; /* "-" for standard input */
    const char *trials;  /* a table with the radii, or NULL */
    ht_row_sink sink;
    void *context;
    const ht_progress *progress;
} ht_aim_stream_request;

/* Also fails, at the end, if more rows were unfit than got a prediction. */
bool ht_aim_predict_table(const ht_aim_stream_request *request, ht_error *error);

#endif
