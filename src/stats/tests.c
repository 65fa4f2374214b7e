#include "stats/tests.h"

#include <glib.h>
#include <stdbool.h>
#include <stdlib.h>

/* A spread below this share of the values is what rounding leaves of a constant. */
static const double ROUNDING = 1e-11;

static ht_test untested(ht_test_status status, size_t units) {
    return (ht_test){status, units, NAN, NAN, NAN, NAN, NAN, NAN, {NAN, NAN}, {NAN, NAN}};
}

static ht_test without_spread(size_t units, const double *means, int levels, double rounding) {
    bool differ = false;
    for (int level = 1; level < levels; level++)
        differ |= fabs(means[level] - means[0]) > rounding;
    return untested(differ ? HT_UNTESTED_NO_SPREAD : HT_UNTESTED_CONSTANT, units);
}

/* `deviation` is the standard deviation in which the effect is measured. */
static ht_test t_test(size_t units, double difference, double error, double df, double deviation) {
    ht_test test = untested(HT_TESTED, units);
    double t = test.statistic = difference / error, reach = error * ht_t_reach(df);
    ht_bounds centre = ht_t_noncentrality(t, df);
    test.df2 = df;
    test.p_value = ht_f_tail(t * t, 1, df);
    test.size = difference / deviation;
    test.size_bounds = (ht_bounds){centre.low * error / deviation, centre.high * error / deviation};
    test.difference_bounds = (ht_bounds){difference - reach, difference + reach};
    return test;
}

/* `ratio` is Cohen's f², and the noncentrality is `weight` times its true value. */
static ht_test f_test(size_t units, double f, double df1, double df2, double ratio, double weight) {
    ht_test test = untested(HT_TESTED, units);
    ht_bounds centre = ht_f_noncentrality(f, df1, df2);
    test.statistic = f;
    test.df1 = df1;
    test.df2 = df2;
    test.p_value = ht_f_tail(f, df1, df2);
    test.size = ratio / (1 + ratio);
    test.size_bounds =
        (ht_bounds){centre.low / (centre.low + weight), centre.high / (centre.high + weight)};
    return test;
}

static double mean_of(const double *values, size_t count, size_t stride) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i * stride];
    return sum / (double)count;
}

/* The cross products of what is left without the units' and the levels' means. */
static double *residual_products(const double *values, size_t units, int levels,
                                 const double *means) {
    double *products = g_new0(double, (size_t)levels *levels);
    double grand_mean = mean_of(means, levels, 1);
    for (const double *row = values; row < values + units * levels; row += levels) {
        double own = mean_of(row, levels, 1) - grand_mean;
        for (int i = 0; i < levels; i++)
            for (int j = 0; j < levels; j++)
                products[i * levels + j] += (row[i] - means[i] - own) * (row[j] - means[j] - own);
    }
    return products;
}

ht_test ht_test_repeated(const double *values, size_t units, int levels, double *level_means) {
    double n = (double)units, rounding = 0;
    for (int level = 0; level < levels; level++)
        level_means[level] = units ? mean_of(values + level, units, levels) : NAN;
    if (units < 2)
        return untested(HT_UNTESTED_TOO_FEW, units);
    for (size_t i = 0; i < units * levels; i++)
        rounding = fmax(rounding, ROUNDING * fabs(values[i]));
    g_autofree double *products = residual_products(values, units, levels, level_means);
    double error = 0, effect = 0, grand_mean = mean_of(level_means, levels, 1);
    for (int level = 0; level < levels; level++) {
        error += products[level * levels + level];
        effect += n * pow(level_means[level] - grand_mean, 2);
    }
    double deviation = sqrt(2 * error / (n - 1)); /* of two levels' difference */
    if (!(deviation > rounding && isfinite(effect + error)))
        return without_spread(units, level_means, levels, rounding);
    if (levels == 2)
        return t_test(units, level_means[1] - level_means[0], deviation / sqrt(n), n - 1,
                      deviation);
    double squares = 0;
    for (int i = 0; i < levels * levels; i++)
        squares += pow(products[i] / error, 2);
    double df1 = 1 / squares;
    ht_test test =
        f_test(units, (n - 1) * effect / error, df1, df1 * (n - 1), effect / error, df1 * n);
    test.epsilon = df1 / (levels - 1);
    return test;
}

/* A level's mean over the strata. `doubt` is the squared variance over its degrees of freedom. */
typedef struct {
    double variance, doubt;
} level_error;

static ht_test welch_anova(size_t units, const double *means, const level_error *errors,
                           int levels) {
    double weights = 0, centre = 0, effect = 0, doubt = 0;
    for (int level = 0; level < levels; level++) {
        weights += 1 / errors[level].variance;
        centre += means[level] / errors[level].variance;
    }
    for (int level = 0; level < levels; level++) {
        double weight = 1 / errors[level].variance;
        effect += weight * pow(means[level] - centre / weights, 2);
        doubt += pow(1 - weight / weights, 2) * errors[level].doubt * weight * weight;
    }
    doubt /= levels * levels - 1;
    return f_test(units, effect / (levels - 1) / (1 + 2 * (levels - 2) * doubt), levels - 1,
                  1 / (3 * doubt), effect / (double)units, (double)units);
}

static bool is_filled(const ht_moments *stratum, int levels) {
    for (int level = 0; level < levels; level++)
        if (stratum[level].count < 2)
            return false;
    return true;
}

ht_test ht_test_independent(const ht_moments *cells, size_t strata, int levels,
                            double *level_means) {
    double filled = 0, mean_variance = 0, rounding = 0;
    size_t units = 0;
    for (size_t stratum = 0; stratum < strata; stratum++)
        filled += is_filled(cells + stratum * levels, levels);
    for (int level = 0; level < levels; level++)
        level_means[level] = filled > 0 ? 0 : NAN;
    if (filled == 0)
        return untested(HT_UNTESTED_TOO_FEW, 0);
    g_autofree level_error *errors = g_new0(level_error, levels);
    for (const ht_moments *row = cells; row < cells + strata * levels; row += levels)
        for (int level = 0, count = is_filled(row, levels) ? levels : 0; level < count; level++) {
            double variance = ht_moments_variance(&row[level]);
            double part = variance / row[level].count / (filled * filled);
            level_means[level] += row[level].mean / filled;
            errors[level].variance += part;
            errors[level].doubt += part * part / (row[level].count - 1);
            mean_variance += variance / (filled * levels);
            rounding = fmax(rounding, ROUNDING * fabs(row[level].mean));
            units += (size_t)row[level].count;
        }
    int flat = 0;
    for (int level = 0; level < levels; level++)
        flat += !(sqrt(errors[level].variance) > rounding && isnormal(errors[level].doubt));
    /* The ANOVA divides by each level's variance, the t-test only by their sum. */
    if (flat > (levels == 2))
        return without_spread(units, level_means, levels, rounding);
    if (levels > 2)
        return welch_anova(units, level_means, errors, levels);
    double variance = errors[0].variance + errors[1].variance;
    if (!isfinite(variance * variance))
        return untested(HT_UNTESTED_NO_SPREAD, units);
    return t_test(units, level_means[1] - level_means[0], sqrt(variance),
                  variance * variance / (errors[0].doubt + errors[1].doubt), sqrt(mean_variance));
}

static int compare_pointed(const void *first, const void *second) {
    double a = **(double *const *)first, b = **(double *const *)second;
    return (a > b) - (a < b);
}

void ht_adjust_false_discovery(double *p_values, size_t count) {
    g_autofree double **ranked = g_new(double *, count + 1);
    size_t tests = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(p_values[i]))
            ranked[tests++] = &p_values[i];
    qsort(ranked, tests, sizeof *ranked, compare_pointed);
    double least = 1;
    for (size_t rank = tests; rank > 0; rank--)
        *ranked[rank - 1] = least = fmin(least, *ranked[rank - 1] * (double)tests / (double)rank);
}
