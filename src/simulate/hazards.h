/* The difficulties that a simulated study can set a tracker. */
#ifndef HT_SIMULATE_HAZARDS_H
#define HT_SIMULATE_HAZARDS_H

#include "core/options.h"

typedef struct {
    bool clutter, flicker, turning, occluder, leaving, blur, shadow, second_hand, shake;
} ht_sim_hazards;

/* The hazard at `index`, or NULL past the last. */
const ht_choice *ht_sim_hazard_choice(size_t index);

/* `list` is names with commas between them, "all" or "none". */
bool ht_sim_hazards_parse(const char *list, ht_sim_hazards *hazards, ht_error *error);

#endif
