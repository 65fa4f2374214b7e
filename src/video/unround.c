/* Millisecond stamps of a 480 fps clip step by 2, 2, 2, 3, ..., which would read as jumps in speed
 * of 40%. Each frame is given a slot on a steady beat, with slots left empty where frames were
 * dropped, and a line is fitted through time against slot. If rounding can explain all that is left
 * over, the line replaces the stamps. If not, the rate truly varies, and each half is tried alone.
 * No time moves by as much as the resolution. */
#include "video/unround.h"

#include <glib.h>
#include <math.h>

enum {
    SHORTEST_STRETCH = 6
};

typedef struct {
    double *seconds, *slots;
    int count;
    double resolution_seconds, likely_rate;
} stretch;

static double step_in_ticks(stretch part, int i) {
    return round((part.seconds[i] - part.seconds[i - 1]) / part.resolution_seconds);
}

/* False when the steps show no sign of rounding. */
static bool assign_slots(stretch part) {
    double shortest = INFINITY, sum = 0;
    for (int i = 1; i < part.count; i++)
        shortest = fmin(shortest, step_in_ticks(part, i));
    int single = 0, rounded_up = 0;
    for (int i = 1; i < part.count; i++) {
        double step = step_in_ticks(part, i);
        single += step <= shortest + 1;
        sum += step <= shortest + 1 ? step : 0;
        rounded_up += step == shortest + 1;
    }
    /* Where a frame lasts one tick, a step of two may be a dropped frame. */
    double likely_ticks = part.likely_rate * part.resolution_seconds;
    bool is_likely_slower = likely_ticks > 0.5 && likely_ticks < 0.99;
    bool may_be_drops =
        shortest == 1 && ((rounded_up < 3 && !is_likely_slower) || fabs(likely_ticks - 1) < 1e-6 ||
                          part.resolution_seconds > 1.001e-3);
    if (rounded_up == 0 || may_be_drops)
        return false;
    part.slots[0] = 0;
    for (int i = 1; i < part.count; i++) {
        double step = step_in_ticks(part, i);
        part.slots[i] = part.slots[i - 1] + (step <= shortest + 1 ? 1 : round(step * single / sum));
    }
    return true;
}

static double fitted_period(stretch part) {
    double mean_slot = 0, covariance = 0, variance = 0;
    for (int i = 0; i < part.count; i++)
        mean_slot += part.slots[i] / part.count;
    for (int i = 0; i < part.count; i++) {
        covariance += (part.slots[i] - mean_slot) * (part.seconds[i] - part.seconds[0]);
        variance += (part.slots[i] - mean_slot) * (part.slots[i] - mean_slot);
    }
    return covariance / variance;
}

static bool replace_by_line(stretch part, double period, double allowed_ticks) {
    double lowest = INFINITY, highest = -INFINITY;
    for (int i = 0; i < part.count; i++) {
        lowest = fmin(lowest, part.seconds[i] - period * part.slots[i]);
        highest = fmax(highest, part.seconds[i] - period * part.slots[i]);
    }
    if (highest - lowest > allowed_ticks * part.resolution_seconds)
        return false;
    for (int i = 0; i < part.count; i++)
        part.seconds[i] = (lowest + highest) / 2 + period * part.slots[i];
    return true;
}

static bool unround(stretch part) {
    /* A fitted slope is itself a little off, which widens the band that rounding alone leaves. */
    const double band_of_true_line = 1.001, band_of_fitted_line = 1.25;
    if (part.count < SHORTEST_STRETCH)
        return false;
    if (assign_slots(part) &&
        ((part.likely_rate > 0 && replace_by_line(part, 1 / part.likely_rate, band_of_true_line)) ||
         replace_by_line(part, fitted_period(part), band_of_fitted_line)))
        return true;
    stretch first = part, second = part;
    first.count = part.count / 2;
    second.count -= first.count;
    second.seconds += first.count;
    bool changed = unround(first);
    return unround(second) || changed;
}

bool ht_unround_times(double *seconds, int count, double resolution_seconds, double likely_rate) {
    g_autofree double *slots = g_new(double, count);
    if (!unround((stretch){seconds, slots, count, resolution_seconds, likely_rate}))
        return false;
    for (int i = count - 1; i >= 0; i--)
        seconds[i] -= seconds[0];
    return true;
}
