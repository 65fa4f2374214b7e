/* The jobs that fill an output folder. */
#ifndef HT_PIPELINE_JOBS_H
#define HT_PIPELINE_JOBS_H

#include "pipeline/measuring/plan.h"

/* Once the report is written, `*answer` receives its opening, which the caller frees. The job may
 * still fail then, because a part of it did. */
typedef bool (*ht_job)(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error);

bool ht_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error);

/* A run that has been checked and planned, and has touched nothing yet. */
typedef struct {
    const ht_study *study;
    const ht_settings *settings;
    GArray *outcomes;
    const char *out_folder, *source; /* the last is the input that no result may replace */
    const GPtrArray *file_names;
} ht_planned_run;

/* Begins as ht_run_study does, but hands the plan to `use` instead of carrying it out. */
bool ht_run_plan(const char *input, const char *out_folder, const ht_settings *settings,
                 const ht_progress *progress,
                 bool (*use)(void *context, const ht_planned_run *run, ht_error *error),
                 void *context, ht_error *error);

bool ht_classify_table(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error);

#endif
