/* `target evaluate` and `target train`. Both are an ht_job. */
#ifndef HT_PIPELINE_TARGET_JOBS_H
#define HT_PIPELINE_TARGET_JOBS_H

#include "pipeline/settings.h"

bool ht_evaluate_targets(const char *input, const char *out_folder, const ht_settings *settings,
                         const ht_progress *progress, char **answer, ht_error *error);

bool ht_train_targets(const char *input, const char *model_path, const ht_settings *settings,
                      const ht_progress *progress, char **answer, ht_error *error);

#endif
