/* A saved model applied to a table of features, or to a study. */
#ifndef HT_PIPELINE_ANALYSIS_PREDICT_H
#define HT_PIPELINE_ANALYSIS_PREDICT_H

#include "pipeline/settings.h"

typedef struct {
    const char *model; /* the file, or a folder of results */
    const char *input;
    const char *output; /* only so that it can be refused if it is an input; may be NULL */
    /* For how a study is tracked and split, and the threads. */
    ht_settings_override override;
    void *context;
    const ht_progress *progress;
} ht_predict_request;

/* `*csv` receives the predictions, which the caller frees. The job may still fail then, because
 * some trials did. */
bool ht_predict(const ht_predict_request *request, GString **csv, ht_error *error);

#endif
