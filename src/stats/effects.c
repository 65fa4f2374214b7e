#include "stats/effects.h"

#include <stdlib.h>

/* What the tests of one factor share. A unit is a trial of one person, else a row of the means. */
typedef struct {
    const ht_means *means;
    int levels, strata;
    const ht_matrix *units;
    int *cell_of; /* per unit: stratum * levels + level, or HT_NO_LEVEL */
} comparison;

static comparison compare(const ht_crossing *crossing, int factor, const ht_means *means,
                          const ht_matrix *features) {
    const ht_factor *own = &crossing->factors[factor];
    bool of_trials = means->kind == HT_FACTOR_ONE_PERSON;
    comparison made = {means, own->level_count, .units = of_trials ? features : means->values};
    g_autofree int *of_trial = ht_other_factors(crossing, factor, !of_trials, &made.strata);
    g_autofree int *of_participant = ht_sole_codes(crossing, of_trial);
    made.cell_of = g_new(int, made.units->rows);
    for (size_t unit = 0; unit < made.units->rows; unit++) {
        int stratum = of_trials ? of_trial[unit] : of_participant[means->rows[unit].participant];
        int level = of_trials ? own->levels[unit] : means->rows[unit].level;
        bool is_known = stratum != HT_NO_LEVEL && level != HT_NO_LEVEL &&
                        (!of_trials || crossing->participants[unit] != HT_NO_LEVEL);
        made.cell_of[unit] = is_known ? stratum * made.levels + level : HT_NO_LEVEL;
    }
    return made;
}

static ht_test test_independent(const comparison *by, size_t feature, double *level_means) {
    g_autofree ht_moments *cells = g_new0(ht_moments, (size_t)by->strata * by->levels);
    for (size_t unit = 0; unit < by->units->rows; unit++)
        if (by->cell_of[unit] != HT_NO_LEVEL)
            ht_moments_add(&cells[by->cell_of[unit]], HT_AT(by->units, unit, feature));
    return ht_test_independent(cells, by->strata, by->levels, level_means);
}

/* On the participants who have a mean at every level. */
static ht_test test_repeated(const comparison *by, size_t feature, double *level_means) {
    g_autofree double *complete = g_new(double, by->units->rows);
    size_t count = 0;
    int found = 0;
    for (size_t row = 0; row < by->units->rows; row++) {
        if (row > 0 && by->means->rows[row].participant != by->means->rows[row - 1].participant)
            found = 0;
        if (isfinite(HT_AT(by->units, row, feature)))
            complete[count * by->levels + found++] = HT_AT(by->units, row, feature);
        count += found == by->levels;
    }
    return ht_test_repeated(complete, count, by->levels, level_means);
}

static bool has_value(const ht_matrix *features, size_t feature) {
    for (size_t row = 0; row < features->rows; row++)
        if (isfinite(HT_AT(features, row, feature)))
            return true;
    return false;
}

static void find_direction(ht_effect *effect, int levels) {
    effect->to = levels == 2;
    for (int level = 1; levels > 2 && level < levels; level++) {
        if (effect->level_means[level] < effect->level_means[effect->from])
            effect->from = level;
        if (effect->level_means[level] >= effect->level_means[effect->to])
            effect->to = level;
    }
}

static int compare_effects(const void *first, const void *second) {
    const ht_effect *a = first, *b = second;
    double p = fmin(a->test.p_value, 2), q = fmin(b->test.p_value, 2);
    return p != q ? (p > q) - (p < q) : (a->feature > b->feature) - (a->feature < b->feature);
}

static ht_factor_effects test_factor(const ht_crossing *crossing, int factor,
                                     const ht_matrix *features) {
    ht_factor_effects own = {.means = ht_means_new(crossing, factor, features)};
    comparison by = compare(crossing, factor, own.means, features);
    own.effects = g_new0(ht_effect, features->columns);
    own.level_means = g_new(double, features->columns *by.levels);
    for (size_t feature = 0; feature < features->columns; feature++) {
        ht_effect *effect = &own.effects[feature];
        effect->feature = feature;
        effect->level_means = own.level_means + feature * by.levels;
        effect->test = own.means->kind == HT_FACTOR_WITHIN
                           ? test_repeated(&by, feature, effect->level_means)
                           : test_independent(&by, feature, effect->level_means);
        if (!has_value(features, feature))
            effect->test.status = HT_UNTESTED_MISSING;
        find_direction(effect, by.levels);
    }
    qsort(own.effects, features->columns, sizeof *own.effects, compare_effects);
    g_free(by.cell_of);
    return own;
}

ht_effects *ht_effects_new(const ht_crossing *crossing, const ht_matrix *features,
                           const char *const *feature_names) {
    size_t width = features->columns, count = crossing->factor_count * width;
    ht_effects *all = g_malloc(sizeof *all + crossing->factor_count * sizeof *all->factors);
    *all = (ht_effects){*crossing, feature_names, width, 0};
    for (int factor = 0; factor < crossing->factor_count; factor++)
        all->factors[factor] = test_factor(crossing, factor, features);
    g_autofree double *adjusted = g_new(double, count);
    for (size_t i = 0; i < count; i++) {
        adjusted[i] = all->factors[i / width].effects[i % width].test.p_value;
        all->test_count += !isnan(adjusted[i]);
    }
    ht_adjust_false_discovery(adjusted, count);
    for (size_t i = 0; i < count; i++)
        all->factors[i / width].effects[i % width].q_value = adjusted[i];
    return all;
}

void ht_effects_free(ht_effects *effects) {
    for (int factor = 0; effects && factor < effects->crossing.factor_count; factor++) {
        ht_means_free(effects->factors[factor].means);
        g_free(effects->factors[factor].effects);
        g_free(effects->factors[factor].level_means);
    }
    g_free(effects);
}

const char *ht_effects_test_name(const ht_effects *effects, int factor) {
    static const char *const names[][2] = {
        [HT_FACTOR_WITHIN] = {"paired_t", "repeated_anova"},
        [HT_FACTOR_BETWEEN] = {"welch_t", "welch_anova"},
        [HT_FACTOR_ONE_PERSON] = {"one_person_welch_t", "one_person_welch_anova"},
    };
    return names[effects->factors[factor].means->kind]
                [effects->crossing.factors[factor].level_count > 2];
}

const char *ht_effects_size_name(const ht_effects *effects, int factor) {
    return effects->crossing.factors[factor].level_count > 2          ? "partial_eta_squared"
           : effects->factors[factor].means->kind == HT_FACTOR_WITHIN ? "cohen_dz"
                                                                      : "cohen_d";
}

const char *ht_effect_obstacle(const ht_effects *effects, int factor, const ht_effect *effect) {
    static const char *const reasons[] = {
        [HT_UNTESTED_MISSING] = "no trial has a value",
        [HT_UNTESTED_CONSTANT] = "it does not vary with the factor at all",
        [HT_UNTESTED_NO_SPREAD] = "there is no spread to judge the difference by",
    };
    static const char *const too_few[][2] = {
        [HT_FACTOR_WITHIN] = {"fewer than two participants have every level",
                              "fewer than two participants have every level, in combinations with "
                              "the other factors that can be compared"},
        [HT_FACTOR_BETWEEN] = {"a level has fewer than two participants",
                               "no combination of the other factors has two participants at every "
                               "level"},
        [HT_FACTOR_ONE_PERSON] = {"a level has fewer than two trials",
                                  "no combination of the other factors has two trials at every "
                                  "level"},
    };
    const ht_means *means = effects->factors[factor].means;
    if (effect->test.status != HT_UNTESTED_TOO_FEW)
        return reasons[effect->test.status];
    return means->is_confounded ? "the factor changes only together with another factor"
                                : too_few[means->kind][effects->crossing.factor_count > 1];
}

bool ht_effects_any_survive(const ht_effects *effects) {
    for (int factor = 0; effects->feature_count > 0 && factor < effects->crossing.factor_count;
         factor++)
        if (effects->factors[factor].effects->q_value <= HT_FALSE_DISCOVERY_RATE)
            return true;
    return false;
}
