#include "tests/filters/reaches.h"

#include <math.h>
#include <stdbool.h>

ht_series *resting_series(double seconds, double rate) {
    ht_series *series = ht_series_new((size_t)lround(seconds * rate) + 1, 2);
    for (size_t i = 0; i < series->count; i++) {
        series->time_seconds[i] = (double)i / rate;
        series->position[0][i] = 100;
        series->position[1][i] = 200;
    }
    return series;
}

double minimum_jerk(double phase, int derivative) {
    double p = CLAMP(phase, 0, 1);
    if (derivative == 0)
        return p * p * p * (10 - 15 * p + 6 * p * p);
    return derivative == 1 ? 30 * p * p * (1 - p) * (1 - p) : 60 * p * (1 - p) * (1 - 2 * p);
}

void add_stroke(ht_series *series, double start_seconds, double seconds, double dx, double dy) {
    for (size_t i = 0; i < series->count; i++) {
        double share = minimum_jerk((series->time_seconds[i] - start_seconds) / seconds, 0);
        series->position[0][i] += dx * share;
        series->position[1][i] += dy * share;
    }
}

void add_noise(ht_series *series, double deviation, ht_random *random) {
    for (int axis = 0; axis < series->axes; axis++)
        for (size_t i = 0; i < series->count; i++)
            series->position[axis][i] += deviation * ht_random_normal(random);
}

static bool is_within(double seconds, double from, double to) {
    return seconds > from - 1e-9 && seconds < to - 1e-9;
}

void blank_cells(ht_series *series, double from_seconds, double to_seconds) {
    for (size_t i = 0; i < series->count; i++)
        if (is_within(series->time_seconds[i], from_seconds, to_seconds))
            series->position[0][i] = series->position[1][i] = NAN;
}

void drop_rows(ht_series *series, double from_seconds, double to_seconds) {
    size_t kept = 0;
    for (size_t i = 0; i < series->count; i++) {
        if (is_within(series->time_seconds[i], from_seconds, to_seconds))
            continue;
        for (int axis = 0; axis < series->axes; axis++)
            series->position[axis][kept] = series->position[axis][i];
        series->time_seconds[kept++] = series->time_seconds[i];
    }
    series->count = kept;
}
