/* The settings that a table's features were measured with, as a saved model carries them: an object
 * with each option's text, HT_SUPPLIED_KEY and HT_LENGTH_UNIT. When they are unknown it has only
 * the unit, or is JSON's null. */
#ifndef HT_PIPELINE_ANALYSIS_ORIGIN_H
#define HT_PIPELINE_ANALYSIS_ORIGIN_H

#include "pipeline/analysis/results.h"

#define HT_MODEL_NAME "model.json"

/* The text of the file HT_MODEL_NAME. */
GString *ht_results_model(const ht_results *results);

/* Of a table that `run` wrote, or an edited copy of it in the same folder. The caller frees it. */
json_t *ht_origin_of_table(const ht_table *table);

bool ht_origin_is_known(const json_t *origin);

/* Sets those options of `stages` that a run.json records. */
bool ht_recorded_settings(const json_t *record, unsigned stages, ht_settings *settings,
                          ht_error *error);

/* The defaults, with the origin's settings over them. */
bool ht_origin_settings(const json_t *origin, ht_settings *settings, ht_error *error);

/* Gives the first option of measuring that differs, as "--window 40 and not 80", or NULL. Which
 * point was measured counts only if both name it. The caller frees it. */
char *ht_origin_difference(const ht_settings *these, const ht_settings *wanted);

/* As "the default settings but --window 40". The caller frees it. */
char *ht_origin_describe(const json_t *origin);

#endif
