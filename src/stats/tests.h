/* Tests of whether means differ between the levels of a factor. docs/effects.md has the formulas.
 */
#ifndef HT_STATS_TESTS_H
#define HT_STATS_TESTS_H

#include "stats/distributions.h"
#include "stats/moments.h"

#include <stddef.h>

typedef enum {
    HT_TESTED,
    HT_UNTESTED_MISSING,  /* no value at all */
    HT_UNTESTED_TOO_FEW,  /* fewer than two units to compare */
    HT_UNTESTED_CONSTANT, /* the same at every level, for every unit */
    HT_UNTESTED_NO_SPREAD /* nothing to measure the error by */
} ht_test_status;

/* What does not apply, or could not be found, is NaN. */
typedef struct {
    ht_test_status status;
    size_t units;     /* the participants, or trials, that took part */
    double statistic; /* t for two levels, else F */
    double df1, df2, epsilon, p_value;
    double size; /* Cohen's d for two levels, second less first; else partial eta squared */
    ht_bounds size_bounds;
    ht_bounds difference_bounds; /* of two levels' means, second less first */
} ht_test;

/* Both give `level_means`, a value a level. */

/* The paired t-test, or the repeated-measures ANOVA with Greenhouse-Geisser correction. `values`
 * has a row of `levels` for each unit, and none missing. */
ht_test ht_test_repeated(const double *values, size_t units, int levels, double *level_means);

/* Welch's t-test or ANOVA. `cells` has a row of `levels` for each stratum. A level's mean weighs
 * alike all the strata that have two units at every level; the others are passed over. */
ht_test ht_test_independent(const ht_moments *cells, size_t strata, int levels,
                            double *level_means);

/* Benjamini and Hochberg's adjusted p-values, in place. A NaN stays, and counts as no test. */
void ht_adjust_false_discovery(double *p_values, size_t count);

#endif
