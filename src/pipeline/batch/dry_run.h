/* Checks a study as `run` would, but to the end, and writes nothing. */
#ifndef HT_PIPELINE_BATCH_DRY_RUN_H
#define HT_PIPELINE_BATCH_DRY_RUN_H

#include "pipeline/settings.h"

typedef struct {
    size_t usable;        /* trials */
    size_t clips, videos; /* that can be tracked */
    GString *text;        /* the problems, and what a run would do; the caller frees it */
} ht_dry_run;

/* Adds all that it finds to `settings->problems`, which must be there. */
ht_dry_run ht_dry_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                            const ht_progress *progress);

/* Fails if there are problems of `gravity` or graver ones. */
bool ht_dry_run_verdict(const ht_problems *problems, ht_gravity gravity, ht_error *error);

#endif
