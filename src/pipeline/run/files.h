/* The files that tell what `run` or `classify` found. */
#ifndef HT_PIPELINE_RUN_FILES_H
#define HT_PIPELINE_RUN_FILES_H

#include "pipeline/analysis/results.h"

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

#endif
