/* Means are taken at equal shares of each movement's duration, and of one curve at a time, so that
 * a large study never has all its curves in memory. */
#include "report/curves.h"

#include "stats/distributions.h"
#include "stats/moments.h"

enum {
    LAST = HT_CURVE_POINTS - 1,
    /* A path's direction is taken over this many points each way, since it wavers near rest. */
    DIRECTION_REACH = 3
};

/* From the line through the first and last point; NaN where those are one. */
static double deviation_at(const ht_movement_summary *movement, int point) {
    double chord_squared = 0, offset_squared = 0, product = 0;
    for (int axis = 0; axis < movement->axes; axis++) {
        const float *position = movement->position[axis];
        double chord = position[LAST] - position[0];
        double offset = position[point] - position[0];
        chord_squared += chord * chord;
        offset_squared += offset * offset;
        product += chord * offset;
    }
    return sqrt(fabs(offset_squared - product * product / chord_squared));
}

static float curve_at(const ht_movement_summary *movement, int curve, int point) {
    double share = (double)point / LAST;
    switch (curve) {
    case HT_CURVE_SPEED:
        return movement->speed[point];
    case HT_CURVE_DEVIATION:
        return (float)deviation_at(movement, point);
    case HT_CURVE_SECONDS:
        return (float)(share * movement->duration_seconds);
    case HT_CURVE_PROGRESS:
        return (float)(share * 100);
    default:
        return curve < movement->axes ? movement->position[curve][point] : 0;
    }
}

ht_curves ht_curves_of(const ht_movement_summary *movement) {
    ht_curves curves;
    for (int curve = 0; curve < HT_CURVE_COUNT; curve++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            curves.values[curve][point] = curve_at(movement, curve, point);
    return curves;
}

static void fill_trials(const ht_mean_curves *all, int curve, ht_matrix *trials) {
    for (size_t row = 0; row < trials->rows; row++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            HT_AT(trials, row, point) =
                all->movements[row] ? curve_at(all->movements[row], curve, point) : NAN;
}

ht_mean_curves *ht_mean_curves_new(const ht_crossing *crossing, int factor,
                                   const ht_movement_summary *const *movements) {
    ht_mean_curves *all = g_new(ht_mean_curves, 1);
    *all = (ht_mean_curves){movements, crossing->factors[factor].levels,
                            .trial_count = crossing->trial_count};
    ht_crossing taken = *crossing;
    g_autoptr(ht_matrix) trials = ht_matrix_new(all->trial_count, HT_CURVE_POINTS);
    for (int curve = 0; curve < HT_CURVE_COUNT; curve++) {
        fill_trials(all, curve, trials);
        all->means[curve] = ht_means_new(&taken, factor, trials);
        if (curve == 0 && all->means[curve]->is_confounded) {
            taken.factors += factor;
            taken.factor_count = 1;
            ht_means_free(all->means[curve]);
            all->means[curve] = ht_means_new(&taken, factor = 0, trials);
        }
    }
    return all;
}

void ht_mean_curves_free(ht_mean_curves *curves) {
    for (int curve = 0; curve < HT_CURVE_COUNT; curve++)
        ht_means_free(curves->means[curve]);
    g_free(curves);
}

ht_curves ht_mean_curves_at(const ht_mean_curves *all, int level) {
    ht_curves mean;
    for (int curve = 0; curve < HT_CURVE_COUNT; curve++) {
        const ht_means *means = all->means[curve];
        ht_moments moments[HT_CURVE_POINTS] = {0};
        for (size_t row = 0; row < means->values->rows; row++)
            for (int point = 0; means->rows[row].level == level && point <= LAST; point++)
                ht_moments_add(&moments[point], HT_AT(means->values, row, point));
        for (int point = 0; point <= LAST; point++)
            mean.values[curve][point] = (float)ht_moments_mean(&moments[point]);
    }
    return mean;
}

/* The direction in which a band is measured at one point, and how the units spread along it. */
typedef struct {
    double x, y;
    ht_moments offsets;
} cross_section;

/* The units are participants' means or, with one participant, the trials. */
static void add_units(const ht_mean_curves *all, int level, int across, int up,
                      cross_section *sections) {
    const ht_means *xs = all->means[across], *ys = all->means[up];
    bool of_trials = xs->kind == HT_FACTOR_ONE_PERSON;
    for (size_t unit = 0; unit < (of_trials ? all->trial_count : xs->values->rows); unit++) {
        const ht_movement_summary *trial = of_trials ? all->movements[unit] : NULL;
        if (of_trials ? !trial || all->levels[unit] != level : xs->rows[unit].level != level)
            continue;
        for (int point = 0; point <= LAST; point++) {
            double x = trial ? curve_at(trial, across, point) : HT_AT(xs->values, unit, point);
            double y = trial ? curve_at(trial, up, point) : HT_AT(ys->values, unit, point);
            cross_section *at = &sections[point];
            ht_moments_add(&at->offsets, at->x * x + at->y * y);
        }
    }
}

bool ht_mean_curves_band(const ht_mean_curves *all, int level, const ht_curves *mean, int across,
                         int up, ht_band *band) {
    const float *x = mean->values[across], *y = mean->values[up];
    cross_section sections[HT_CURVE_POINTS];
    for (int point = 0; point <= LAST; point++) {
        int before = MAX(point - DIRECTION_REACH, 0), after = MIN(point + DIRECTION_REACH, LAST);
        double angle = up < HT_MAX_AXES ? atan2f(y[after] - y[before], x[after] - x[before]) : 0;
        sections[point] = (cross_section){.x = -sin(angle), .y = cos(angle)};
    }
    add_units(all, level, across, up, sections);
    double reach = NAN, reach_count = 0;
    for (int point = 0; point <= LAST; point++) {
        const cross_section *at = &sections[point];
        if (at->offsets.count < 2)
            return false;
        if (at->offsets.count != reach_count)
            reach = ht_t_reach((reach_count = at->offsets.count) - 1);
        double margin = reach * sqrt(ht_moments_variance(&at->offsets) / at->offsets.count);
        int back = 2 * HT_CURVE_POINTS - 1 - point;
        band->x[point] = (float)(x[point] + margin * at->x);
        band->y[point] = (float)(y[point] + margin * at->y);
        band->x[back] = (float)(x[point] - margin * at->x);
        band->y[back] = (float)(y[point] - margin * at->y);
    }
    return true;
}
