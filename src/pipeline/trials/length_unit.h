/* The unit of a study's lengths, as text that is equal only for units known to be the same: "px",
 * "m", "cm", "mm", or "calibration units (CHECKSUM)". NULL if nothing states it. Such text lives as
 * long as the process. */
#ifndef HT_PIPELINE_TRIALS_LENGTH_UNIT_H
#define HT_PIPELINE_TRIALS_LENGTH_UNIT_H

#include "datasets/study.h"
#include "pipeline/output/output.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"

/* A column of tables, and a key of run.json and of saved models. */
#define HT_LENGTH_UNIT "length_unit"
#define HT_PIXELS "px"
#define HT_CALIBRATIONS_KEY "calibrations"
#define HT_UNITS_NAME "units.csv"

const ht_choice *ht_stated_unit_choice(size_t index);

/* Interned, so equal units have equal addresses. */
const char *ht_length_unit_of(const ht_calibration *calibration);

/* As a run.json or a model's origin has it. `object` may be NULL. */
const char *ht_length_unit_in(const json_t *object);

/* Of a file that a run wrote, by the run.json beside it. */
const char *ht_length_unit_of_result(const char *path);
bool ht_result_is_calibrated(const char *path);
bool ht_result_has_screen(const char *path);

/* Whether tables name it. Those in pixels, or in no known unit, have no column for it. */
bool ht_length_unit_is_written(const char *unit);

/* By its column. Fails if the rows that are not excluded differ. */
bool ht_length_unit_of_table(const ht_table *table, const char **unit, ht_error *error);

/* By its table, the option or the run that wrote its samples. Fails if they disagree. */
bool ht_length_unit_of_samples(const ht_study *study, const char *option, const char **unit,
                               ht_error *error);

/* Settles `settings->length_unit`, and fills its column if it is written. */
bool ht_length_unit_plan(ht_study *study, ht_settings *settings, ht_error *error);

/* Fails unless a model that was `trained` in one unit may be given `input` in `unit`. */
bool ht_length_unit_check(const char *trained, const char *unit, bool is_calibrated,
                          const char *input, const ht_progress *progress, ht_error *error);

/* For an axis. */
const char *ht_length_unit_symbol(const char *unit);

/* Such as "m/s"; empty if no feature has that name. The caller frees it. */
char *ht_feature_unit(const char *name, const char *length_unit);

/* The content of HT_UNITS_NAME. The caller frees it. */
GString *ht_units_table(const ht_settings *settings);

#endif
