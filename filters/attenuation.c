/* A movement's measured duration would understate the loss: it includes corrections and pauses, and
 * the smoothing itself lengthens it. So the reach is matched by the width of its smoothed peak.
 * A heavy smoothing makes all peaks equally wide, so then the widths come from the default one. */
#include "filters/attenuation.h"

#include "filters/filter.h"

enum {
    HALVINGS = 12,
    MOST_SAMPLES = 40000,
};

/* Of a minimum-jerk reach over a unit distance, in a unit time. */
static const double PEAK_SPEED = 1.875, PEAK_WIDTH = 0.5412;

static const double HEAVY_WINDOW_MS = 250, HEAVY_CUTOFF_HZ = 4;

static bool is_heavy(const ht_smooth_settings *settings) {
    return !isnan(settings->window_fraction) || ht_smooth_cutoff_hz(settings) < HEAVY_CUTOFF_HZ ||
           (isnan(settings->cutoff_hz) && settings->window_ms > HEAVY_WINDOW_MS);
}

ht_peak ht_attenuation_peak(const ht_smooth_settings *settings, const ht_series *series,
                            const ht_motion *motion, double from_seconds, double to_seconds) {
    ht_smooth_settings light = ht_smooth_defaults();
    light.max_gap_ms = settings->max_gap_ms;
    g_autoptr(ht_motion) again = is_heavy(settings) ? ht_smooth(series, &light) : NULL;
    return ht_motion_peak_within(again ? again : motion, from_seconds, to_seconds);
}

static ht_peak smoothed_peak(ht_smooth_settings settings, ht_series *trial, double seconds) {
    for (size_t i = 0; i < trial->count; i++) {
        double p = CLAMP(trial->time_seconds[i] / seconds + 0.5, 0, 1);
        trial->position[0][i] = p * p * p * (10 - 15 * p + 6 * p * p);
    }
    /* Without noise, the reach itself would be taken for outliers. */
    settings.keep_spikes = true;
    settings.robust_passes = 0;
    g_autoptr(ht_motion) motion = ht_smooth(trial, &settings);
    return ht_motion_peak(motion);
}

ht_attenuation ht_attenuation_of(const ht_smooth_settings *settings, ht_trial_shape shape,
                                 double peak_seconds) {
    double shortest = shape.step_seconds, longest = 1.5 * peak_seconds / PEAK_WIDTH + shortest;
    /* Only a heavy smoothing reaches the trial's edges, or depends on its length. */
    if (!is_heavy(settings))
        shape = (ht_trial_shape){shape.step_seconds, 4 * longest, 2 * longest};
    double step = fmax(shape.step_seconds, shape.seconds / MOST_SAMPLES);
    g_autoptr(ht_series) trial = ht_series_new((size_t)(shape.seconds / step) + 2, 2);
    for (size_t i = 0; i < trial->count; i++) {
        trial->time_seconds[i] = ((double)i - round(shape.seconds_to_peak / step)) * step;
        trial->position[1][i] = 0;
    }
    ht_smooth_settings matching = is_heavy(settings) ? ht_smooth_defaults() : *settings;
    double seconds = (shortest + longest) / 2;
    for (int i = 0; i < HALVINGS; i++) {
        bool is_wider = smoothed_peak(matching, trial, seconds).seconds > peak_seconds;
        *(is_wider ? &longest : &shortest) = seconds;
        seconds = (shortest + longest) / 2;
    }
    double speed = smoothed_peak(*settings, trial, seconds).speed;
    return (ht_attenuation){seconds, 1 - speed * seconds / PEAK_SPEED};
}

/* Loss grows with the square of the window, so a quarter of it loses a sixteenth. */
double ht_light_window_ms(const ht_smooth_settings *settings) {
    double usual = ht_smooth_defaults().window_ms;
    if (!isnan(settings->window_fraction))
        return usual;
    double own = isnan(settings->cutoff_hz) ? settings->window_ms : 1000 / settings->cutoff_hz;
    return fmin(own / 4, usual);
}

/* Borrows the rows between two times. */
static ht_series rows_between(const ht_series *series, double from_seconds, double to_seconds) {
    size_t first = 0, end = series->count;
    while (first < end && series->time_seconds[first] < from_seconds)
        first++;
    while (first < end && series->time_seconds[end - 1] > to_seconds)
        end--;
    ht_series part = {end - first, series->axes, .time_seconds = series->time_seconds + first};
    for (int axis = 0; axis < series->axes; axis++)
        part.position[axis] = series->position[axis] + first;
    return part;
}

/* How far noise could raise a speed. The scatter is a root mean square, since a position that is
 * logged faster than it is updated jumps at only some samples. */
static double noise_allowance(const ht_series *part, double step_seconds, double window_seconds) {
    double squares = 0, count = 0;
    for (size_t i = 3; i < part->count; i++) {
        double sum = 0;
        for (int axis = 0; axis < part->axes; axis++) {
            const double *at = part->position[axis] + i;
            double third_difference = at[0] - 3 * at[-1] + 3 * at[-2] - at[-3];
            sum += third_difference * third_difference;
        }
        squares += isnan(sum) ? 0 : sum;
        count += !isnan(sum);
    }
    /* A third difference has 20 times the variance; a slope's error falls as samples ^ 1.5. */
    double scatter = sqrt(squares / count / 20);
    return 3 * scatter / step_seconds * fmin(1, pow(4 * step_seconds / window_seconds, 1.5));
}

ht_shortfall ht_shortfall_of(const ht_smooth_settings *settings, const ht_series *series,
                             const ht_motion *motion, double from_seconds, double to_seconds) {
    ht_peak peak = ht_motion_peak_within(motion, from_seconds, to_seconds);
    if (!ht_filter_of(settings)->smooths || isnan(peak.speed))
        return (ht_shortfall){NAN, NAN};
    ht_smooth_settings light = ht_smooth_defaults();
    light.window_ms = ht_light_window_ms(settings);
    light.max_gap_ms = settings->max_gap_ms;
    light.keep_spikes = settings->keep_spikes;
    double step = motion->step_seconds, stated = motion->time_seconds[0] + peak.elapsed_seconds;
    double moment =
        stated - (settings->keep_delay ? step * ht_smooth_fir_delay(settings, step) : 0);
    double reach = peak.seconds / 2 + step, margin = light.window_ms / 1000 + 4 * step;
    ht_series part = rows_between(series, moment - reach - margin, moment + reach + margin);
    g_autoptr(ht_motion) lighter = ht_smooth(&part, &light);
    double highest = ht_motion_peak_within(lighter, moment - reach, moment + reach).speed;
    double noise = noise_allowance(&part, step, light.window_ms / 1000);
    return (ht_shortfall){1 - peak.speed / highest, 1 - (peak.speed + noise) / highest};
}
