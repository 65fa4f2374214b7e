#include "filters/derivative.h"

void ht_differentiate(const double *times, const double *values, size_t count, double *rates) {
    size_t first = 0, end = ht_next_time(times, count, 0);
    double value = ht_mean_of(values, first, end), step_before = 0, slope_before = 0;
    while (end < count) {
        size_t next_end = ht_next_time(times, count, end);
        double next_value = ht_mean_of(values, end, next_end);
        double step = times[end] - times[first], slope = (next_value - value) / step;
        double rate =
            first ? (step * slope_before + step_before * slope) / (step + step_before) : slope;
        while (first < end)
            rates[first++] = rate;
        end = next_end;
        value = next_value;
        step_before = step;
        slope_before = slope;
    }
    while (first < count)
        rates[first++] = slope_before;
}

void ht_differentiate_stretch(const ht_stretch *stretch,
                              G_GNUC_UNUSED const ht_smooth_settings *settings) {
    for (int axis = 0; axis < stretch->axes; axis++)
        ht_differentiate(stretch->time_seconds, stretch->position[axis], stretch->count,
                         stretch->velocity[axis]);
}
