/* Which times came with the trials, and were not found by us. They change the features as a setting
 * does. The record is an object that gives "all", "some" or "none" for each kind of time,
 * or "corrected" if some are given and all of those by corrections.csv. */
#ifndef HT_PIPELINE_TRIALS_SUPPLIED_H
#define HT_PIPELINE_TRIALS_SUPPLIED_H

#include "pipeline/trials/outcome.h"

#include <jansson.h>

/* Its key in run.json, and in a model's origin. */
#define HT_SUPPLIED_KEY "supplied_times"

/* Leaves out a kind of time that shaped no trial's features. The caller frees it. */
json_t *ht_supplied_times(const GArray *outcomes, const ht_segment_settings *segmenting);

/* Fails if `these` were measured in a way that no training trial was. Either may be NULL, for
 * unknown. The message leaves it to the caller to name the input. */
bool ht_supplied_check(const json_t *these, const json_t *trained, bool uses_reaction_time,
                       ht_error *error);

#endif
