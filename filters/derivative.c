#include "filters/derivative.h"

/* Summing differences keeps the mean of equal values exact. */
static double mean_of(const double *values, size_t first, size_t end) {
    if (end == first + 1)
        return values[first];
    double sum = 0;
    for (size_t i = first + 1; i < end; i++)
        sum += values[i] - values[first];
    return values[first] + sum / (double)(end - first);
}

void ht_differentiate(const double *times, const double *values, size_t count, double *rates) {
    size_t first = 0, end = ht_next_time(times, count, 0);
    double value = mean_of(values, first, end), step_before = 0, slope_before = 0;
    while (end < count) {
        size_t next_end = ht_next_time(times, count, end);
        double next_value = mean_of(values, end, next_end);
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
