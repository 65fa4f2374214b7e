/* The effect of each factor on each feature, tested on participants' means and corrected for false
 * discoveries as one family. docs/effects.md gives the rules. */
#ifndef HT_STATS_EFFECTS_H
#define HT_STATS_EFFECTS_H

#include "stats/means.h"
#include "stats/tests.h"

#define HT_FALSE_DISCOVERY_RATE 0.05

typedef struct {
    size_t feature;
    ht_test test;
    double q_value;      /* the p-value, adjusted over all factors and features */
    double *level_means; /* of the participants in the test */
    int from, to;        /* of two levels, the first and second; else the lowest and highest */
} ht_effect;

typedef struct {
    ht_means *means;
    ht_effect *effects; /* one a feature, by rising p-value, the untested last */
    double *level_means;
} ht_factor_effects;

typedef struct {
    ht_crossing crossing;
    const char *const *feature_names;
    size_t feature_count, test_count;
    ht_factor_effects factors[];
} ht_effects;

/* `features` has a row a trial. Borrows what `crossing` points to, and the names. Every factor has
 * two levels or more. */
ht_effects *ht_effects_new(const ht_crossing *crossing, const ht_matrix *features,
                           const char *const *feature_names);
void ht_effects_free(ht_effects *effects);

bool ht_effects_any_survive(const ht_effects *effects);

/* The names of a factor's test and of its effect size, as effects.csv has them. */
const char *ht_effects_test_name(const ht_effects *effects, int factor);
const char *ht_effects_size_name(const ht_effects *effects, int factor);

/* Why an effect was not tested; NULL if it was. */
const char *ht_effect_obstacle(const ht_effects *effects, int factor, const ht_effect *effect);

#endif
