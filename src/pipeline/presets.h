/* Named sets of ordinary options. docs/thesis.md gives the source of each value. */
#ifndef HT_PIPELINE_PRESETS_H
#define HT_PIPELINE_PRESETS_H

#include "core/options.h"

/* The preset at `index`, or NULL past the last. */
const ht_choice *ht_preset_choice(size_t index);

/* `name` must be a preset's, and `groups` those of all the stages. */
bool ht_preset_apply(const char *name, const ht_option_group *groups, ht_error *error);

#endif
