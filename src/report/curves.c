/* Means are taken at equal shares of each movement's duration. */
#include "report/curves.h"

#include "stats/distributions.h"
#include "stats/moments.h"

enum {
    COLUMNS = HT_CURVE_COUNT * HT_CURVE_POINTS,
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

ht_curves ht_curves_of(const ht_movement_summary *movement) {
    ht_curves curves = {0};
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        double share = (double)point / LAST;
        for (int axis = 0; axis < movement->axes; axis++)
            curves.values[axis][point] = movement->position[axis][point];
        curves.values[HT_CURVE_SPEED][point] = movement->speed[point];
        curves.values[HT_CURVE_DEVIATION][point] = (float)deviation_at(movement, point);
        curves.values[HT_CURVE_SECONDS][point] = (float)(share * movement->duration_seconds);
        curves.values[HT_CURVE_PROGRESS][point] = (float)(share * 100);
    }
    return curves;
}

ht_matrix *ht_curves_matrix(const ht_movement_summary *const *movements, size_t count) {
    ht_matrix *matrix = ht_matrix_new(count, COLUMNS);
    for (size_t row = 0; row < count; row++) {
        ht_curves curves = movements[row] ? ht_curves_of(movements[row]) : (ht_curves){0};
        for (int i = 0; i < COLUMNS; i++)
            HT_AT(matrix, row, i) =
                movements[row] ? curves.values[i / HT_CURVE_POINTS][i % HT_CURVE_POINTS] : NAN;
    }
    return matrix;
}

ht_mean_curves *ht_mean_curves_new(const ht_crossing *crossing, int factor,
                                   const ht_matrix *curves) {
    ht_mean_curves *all = g_new(ht_mean_curves, 1);
    all->means = ht_means_new(crossing, factor, curves);
    if (all->means->is_confounded) {
        ht_crossing alone = *crossing;
        alone.factors += factor;
        alone.factor_count = 1;
        ht_means_free(all->means);
        all->means = ht_means_new(&alone, 0, curves);
    }
    bool of_trials = all->means->kind == HT_FACTOR_ONE_PERSON;
    all->units = of_trials ? curves : all->means->values;
    all->unit_levels = g_new(int, all->units->rows);
    for (size_t unit = 0; unit < all->units->rows; unit++)
        all->unit_levels[unit] =
            of_trials ? crossing->factors[factor].levels[unit] : all->means->rows[unit].level;
    return all;
}

void ht_mean_curves_free(ht_mean_curves *curves) {
    ht_means_free(curves->means);
    g_free(curves->unit_levels);
    g_free(curves);
}

ht_curves ht_mean_curves_at(const ht_mean_curves *all, int level) {
    ht_moments moments[COLUMNS] = {0};
    for (size_t row = 0; row < all->means->values->rows; row++)
        for (int i = 0; all->means->rows[row].level == level && i < COLUMNS; i++)
            ht_moments_add(&moments[i], HT_AT(all->means->values, row, i));
    ht_curves mean;
    for (int i = 0; i < COLUMNS; i++)
        mean.values[i / HT_CURVE_POINTS][i % HT_CURVE_POINTS] = (float)ht_moments_mean(&moments[i]);
    return mean;
}

bool ht_mean_curves_band(const ht_mean_curves *all, int level, const ht_curves *mean, int across,
                         int up, ht_band *band) {
    const float *x = mean->values[across], *y = mean->values[up];
    double reach = NAN, reach_count = 0;
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        int before = MAX(point - DIRECTION_REACH, 0), after = MIN(point + DIRECTION_REACH, LAST);
        double angle = up < HT_MAX_AXES ? atan2f(y[after] - y[before], x[after] - x[before]) : 0;
        double normal_x = -sin(angle), normal_y = cos(angle);
        ht_moments offsets = {0};
        for (size_t unit = 0; unit < all->units->rows; unit++)
            if (all->unit_levels[unit] == level)
                ht_moments_add(
                    &offsets, normal_x * HT_AT(all->units, unit, across * HT_CURVE_POINTS + point) +
                                  normal_y * HT_AT(all->units, unit, up * HT_CURVE_POINTS + point));
        if (offsets.count < 2)
            return false;
        if (offsets.count != reach_count)
            reach = ht_t_reach((reach_count = offsets.count) - 1);
        double margin = reach * sqrt(ht_moments_variance(&offsets) / offsets.count);
        int back = 2 * HT_CURVE_POINTS - 1 - point;
        band->x[point] = (float)(x[point] + margin * normal_x);
        band->y[point] = (float)(y[point] + margin * normal_y);
        band->x[back] = (float)(x[point] - margin * normal_x);
        band->y[back] = (float)(y[point] - margin * normal_y);
    }
    return true;
}
