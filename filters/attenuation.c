/* A movement's measured duration would understate the loss: it includes corrections and pauses, and
 * the smoothing itself lengthens it. So the reach is matched by the width of its smoothed peak.
 * A heavy smoothing makes all peaks equally wide, so then the widths come from the default one. */
#include "filters/attenuation.h"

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
