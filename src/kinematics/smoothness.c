#include "kinematics/smoothness.h"

#include "filters/derivative.h"

/* SPARC's usual parameters: the spectrum of the speed, padded 16-fold, up to 10 Hz and to the last
 * magnitude of 5%. */
static const double HIGHEST_HZ = 10, LEAST_MAGNITUDE = 0.05;
static const double LONGEST_SECONDS = 60;
enum {
    PADDING = 16,
    FREQUENCIES_AT_ONCE = 8
};

static double *evenly_spaced(const double *time, const double *values, size_t count) {
    double *even = g_new(double, count);
    for (size_t i = 0, before = 0; i < count; i++) {
        double now = time[0] + (time[count - 1] - time[0]) * (double)i / (double)(count - 1);
        while (before + 2 < count && time[before + 1] <= now)
            before++;
        double step = time[before + 1] - time[before];
        double share = step > 0 ? (now - time[before]) / step : 1;
        even[i] = values[before] + share * (values[before + 1] - values[before]);
    }
    return even;
}

/* Goertzel's recurrence, since only the lowest few of the padded transform's terms are wanted. */
static void magnitudes_from(const double *values, size_t count, size_t first, size_t padded,
                            double *magnitudes) {
    double angle[FREQUENCIES_AT_ONCE], factor[FREQUENCIES_AT_ONCE];
    double last[FREQUENCIES_AT_ONCE] = {0}, before[FREQUENCIES_AT_ONCE] = {0};
    for (size_t k = 0; k < FREQUENCIES_AT_ONCE; k++) {
        angle[k] = 2 * G_PI * (double)(first + k) / (double)padded;
        factor[k] = 2 * cos(angle[k]);
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < FREQUENCIES_AT_ONCE; k++) {
            double next = values[i] - before[k] + factor[k] * last[k];
            before[k] = last[k];
            last[k] = next;
        }
    for (size_t k = 0; k < FREQUENCIES_AT_ONCE; k++)
        magnitudes[k] = hypot(last[k] - before[k] * factor[k] / 2, before[k] * sin(angle[k]));
}

double ht_spectral_arc_length(const ht_motion *motion, const ht_segment *segment) {
    const double *time = motion->time_seconds + segment->first;
    size_t count = segment->last - segment->first + 1, padded = PADDING;
    double seconds = time[count - 1] - time[0];
    if (seconds > LONGEST_SECONDS)
        return NAN;
    while (padded < PADDING * count)
        padded *= 2;
    double cycles_per_sample = fmin(HIGHEST_HZ * seconds / (double)(count - 1), 0.5);
    size_t highest = (size_t)(cycles_per_sample * (double)padded + 1e-6);
    g_autofree double *speed = evenly_spaced(time, motion->speed + segment->first, count);
    g_autofree double *magnitude = g_new(double, highest + FREQUENCIES_AT_ONCE);
    for (size_t first = 0; first <= highest; first += FREQUENCIES_AT_ONCE)
        magnitudes_from(speed, count, first, padded, magnitude + first);
    while (highest > 0 && magnitude[highest] < LEAST_MAGNITUDE * magnitude[0])
        highest--;
    double arc = 0;
    for (size_t k = 1; k <= highest; k++)
        arc += hypot(1 / (double)highest, (magnitude[k] - magnitude[k - 1]) / magnitude[0]);
    return highest > 0 ? -arc : NAN;
}

/* The integral over the movement of the squared second derivative, times duration³. */
static double roughness(const ht_motion *motion, const ht_segment *segment, const double *values) {
    const double *time = motion->time_seconds + segment->first;
    size_t count = segment->last - segment->first + 1;
    if (count < 3)
        return NAN;
    g_autofree double *slope = g_new(double, count), *bend = g_new(double, count);
    ht_differentiate(time, values + segment->first, count, slope);
    ht_differentiate(time, slope, count, bend);
    double integral = 0;
    for (size_t i = 1; i < count; i++)
        integral += (bend[i - 1] * bend[i - 1] + bend[i] * bend[i]) / 2 * (time[i] - time[i - 1]);
    return integral * pow(time[count - 1] - time[0], 3);
}

double ht_normalised_jerk(const ht_motion *motion, const ht_segment *segment, double path_length) {
    double seconds = motion->time_seconds[segment->last] - motion->time_seconds[segment->first];
    double sum = 0;
    for (int axis = 0; axis < motion->axes; axis++)
        sum += roughness(motion, segment, motion->velocity[axis]);
    return sqrt(sum / 2) * seconds / path_length;
}

double ht_log_dimensionless_jerk(const ht_motion *motion, const ht_segment *segment,
                                 double peak_speed) {
    return -log(roughness(motion, segment, motion->speed) / (peak_speed * peak_speed));
}
