/* The jobs that fill an output folder. */
#ifndef HT_PIPELINE_JOBS_H
#define HT_PIPELINE_JOBS_H

#include "pipeline/settings.h"

#define HT_REPORT_NAME "report.html"

/* Once the report is written, `*answer` receives its opening, which the caller frees. The job may
 * still fail then, because a part of it did. */
typedef bool (*ht_job)(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error);

bool ht_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error);

bool ht_classify_table(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error);

#endif
