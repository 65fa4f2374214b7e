/* The jobs that write a grasp model. Once it is written, `*account` receives a few lines about it,
 * which the caller frees. The job may still fail then, because some trials did. */
#ifndef HT_PIPELINE_GRASP_TRAINING_H
#define HT_PIPELINE_GRASP_TRAINING_H

#include "pipeline/settings.h"

typedef struct {
    const char *study, *output;
    const ht_settings *settings;
    const ht_progress *progress;
} ht_grasp_request;

bool ht_grasp_train_study(const ht_grasp_request *request, char **account, ht_error *error);
bool ht_grasp_adapt_study(const char *model_path, const ht_grasp_request *request, char **account,
                          ht_error *error);

#endif
