/* All that `run` or `classify` found. */
#ifndef HT_PIPELINE_ANALYSIS_RESULTS_H
#define HT_PIPELINE_ANALYSIS_RESULTS_H

#include "pipeline/analysis/factors.h"
#include "pipeline/output/output.h"
#include "pipeline/settings.h"
#include "pipeline/trials/found.h"
#include "pipeline/trials/records.h"
#include "report/report.h"
#include "stats/effects.h"

typedef struct {
    const char *input;
    ht_settings settings;
    unsigned stages;
    GArray *outcomes;
    GPtrArray *notes; /* all that the user was told, but for what is in the outcomes */
    const ht_progress *progress;
    ht_progress recorded; /* passes notes on, and keeps them in `notes` */

    ht_study *study; /* NULL for `classify` */
    ht_found *found; /* NULL without --split-trials */

    ht_table *features; /* the table that is classified */
    ht_labelled *labelled;
    ht_evaluation *evaluation;
    ht_embedding *embedding;
    ht_factor_table *factors;
    ht_effects *effects;
    ht_subpaths *subpaths;
    json_t *failed_shards; /* NULL for none */
    ht_error not_clustered;
    ht_error not_classified; /* why there is a label but no evaluation */
} ht_results;

#endif
