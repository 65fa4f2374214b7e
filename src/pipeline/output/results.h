/* All that `run` or `classify` found, and the files that tell it. */
#ifndef HT_PIPELINE_OUTPUT_RESULTS_H
#define HT_PIPELINE_OUTPUT_RESULTS_H

#include "pipeline/analysis/factors.h"
#include "pipeline/output/output.h"
#include "pipeline/settings.h"
#include "pipeline/trials/found.h"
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

/* The tables of an evaluation. The list ends in a NULL name. */
typedef struct {
    const char *name;
    GString *(*make)(const ht_results *results);    /* may give NULL, for no file */
    bool (*is_wanted)(const ht_settings *settings); /* NULL for always */
} ht_score_table;
extern const ht_score_table ht_score_tables[];

/* Writes report.html and the exports, and gives its opening answer, which the caller frees. */
bool ht_results_write_report(ht_results *results, const ht_exports *exports, char **answer,
                             ht_error *error);

/* The members of run.json. The caller frees the object. */
json_t *ht_results_record(const ht_results *results, const char *answer);

/* Parts of any run.json. The text may be NULL, or any bytes. */
json_t *ht_text_record(const char *text);
json_t *ht_number_record(double number);
json_t *ht_settings_record(const ht_option_group *groups);
/* Adds what became of each trial to `record`, and returns it. */
json_t *ht_record_outcomes(json_t *record, const GArray *outcomes);

/* Parts of any report. `text` keeps what the first makes; the caller frees the second. */
ht_report_trial ht_report_trial_of(const ht_outcome *outcome, GStringChunk *text);
char *ht_report_title(const ht_study *study, const char *input);

#endif
