/* Who made each trial, and at which level of each factor. */
#ifndef HT_STATS_FACTORS_H
#define HT_STATS_FACTORS_H

#include <stdbool.h>
#include <stddef.h>

enum {
    HT_NO_LEVEL = -1
};

typedef struct {
    const char *name;
    int level_count;
    const char *const *level_names;
    const int *levels; /* per trial; may be HT_NO_LEVEL */
} ht_factor;

/* All borrowed. */
typedef struct {
    size_t trial_count;
    const int *participants; /* per trial; HT_NO_LEVEL keeps a trial out of everything */
    int participant_count;
    const ht_factor *factors;
    int factor_count;
} ht_crossing;

typedef enum {
    HT_FACTOR_WITHIN,    /* participants meet several levels */
    HT_FACTOR_BETWEEN,   /* most meet only one, and each level has such participants */
    HT_FACTOR_ONE_PERSON /* there is only one participant */
} ht_factor_kind;

ht_factor_kind ht_factor_kind_of(const ht_crossing *crossing, int factor);

/* The number of trials at each level. The caller frees it. */
size_t *ht_factor_trials(const ht_crossing *crossing, int factor);

/* For each participant, the one value that `codes` (per trial) has for them, or else HT_NO_LEVEL.
 * The caller frees it. */
int *ht_sole_codes(const ht_crossing *crossing, const int *codes);

/* For each trial, a number below `*count` for its combination of the factors other than `factor`:
 * of those between participants if `between`, else of the rest. An empty cell counts as a level
 * here. The caller frees it. */
int *ht_other_factors(const ht_crossing *crossing, int factor, bool between, int *count);

#endif
