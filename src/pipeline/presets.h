/* Named sets of ordinary options. docs/papers.md gives the source of each value. */
#ifndef HT_PIPELINE_PRESETS_H
#define HT_PIPELINE_PRESETS_H

#include "core/options.h"

/* The preset at `index`, or NULL past the last. */
const ht_choice *ht_preset_choice(size_t index);

/* `name` must be a preset's, and `groups` those of all the stages. A grasp paper's values
 * depend on the `target`; with NULL it has none. */
bool ht_preset_apply(const char *name, const char *target, const ht_option_group *groups,
                     ht_error *error);

/* Whether `name`, which may be NULL, is that of a grasp paper's preset. */
bool ht_preset_is_of_grasps(const char *name);

/* False if `name`, which may be NULL, is the preset of another kind of command. */
bool ht_preset_suits(const char *name, bool is_for_grasps);
/* The same, with the error. */
bool ht_preset_check_use(const char *name, bool is_for_grasps, ht_error *error);

#endif
