/* The job of `grasp evaluate`. */
#ifndef HT_PIPELINE_GRASP_EVALUATION_H
#define HT_PIPELINE_GRASP_EVALUATION_H

#include "pipeline/settings.h"

/* An ht_job: cross-validates grasp models on a study, and writes the tables and the report. */
bool ht_evaluate_grasps(const char *input, const char *out_folder, const ht_settings *settings,
                        const ht_progress *progress, char **answer, ht_error *error);

#endif
