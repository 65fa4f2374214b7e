/* From the columns that --factors names to what the statistics take. */
#ifndef HT_PIPELINE_ANALYSIS_FACTORS_H
#define HT_PIPELINE_ANALYSIS_FACTORS_H

#include "pipeline/analysis/labelled.h"
#include "stats/factors.h"

enum {
    HT_MAX_FACTORS = 8
};

/* Its text belongs to the table. */
typedef struct {
    ht_crossing crossing;
    ht_factor factors[HT_MAX_FACTORS];
    const char *const *participant_names;
    GPtrArray *feature_names;
    ht_matrix *features;
    GPtrArray *owned;
} ht_factor_table;

/* Of the rows that `labelled` took. A factor with fewer than two levels among them is passed over,
 * with a note. */
ht_factor_table *ht_factor_table_new(const ht_table *table, const ht_labelled *labelled,
                                     const ht_column_settings *settings,
                                     const ht_progress *progress, ht_error *error);
void ht_factor_table_free(ht_factor_table *factors);

/* Finds what is wrong with --factors, before any work. With `will_split`, the columns that
 * --split-trials adds pass. */
bool ht_factors_check(const ht_table *trials, const ht_column_settings *settings, bool will_split,
                      ht_error *error);

#endif
