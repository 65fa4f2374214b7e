#include "filters/smooth.h"

#include "core/memory.h"
#include "filters/derivative.h"
#include "filters/design.h"
#include "filters/gaps.h"
#include "filters/kalman.h"
#include "filters/lowpass.h"
#include "filters/regression.h"
#include "filters/savgol.h"
#include "filters/spikes.h"

static const ht_filter filters[] = {
    {{"lowess", "a weighted straight line around each sample"},
     ht_lowess,
     .smooths = true,
     .is_regression = true},
    {{"loess", "a weighted parabola, which cuts corners less and keeps more noise"},
     ht_loess,
     .smooths = true,
     .is_regression = true},
    {{"savgol", "Savitzky-Golay: an unweighted polynomial"},
     ht_savgol,
     .smooths = true,
     .highest_order = HT_MAX_SAVGOL_ORDER},
    {{"butterworth", "a low-pass filter, run forwards and backwards for zero phase"},
     ht_butterworth,
     .smooths = true,
     .has_cutoff = true,
     .highest_order = HT_MAX_BUTTERWORTH_ORDER},
    {{"kalman", "a Kalman smoother of position, velocity and acceleration, on the real times"},
     ht_kalman,
     .smooths = true,
     .has_cutoff = true},
    {{"fir", "a causal low-pass filter, with its delay taken out of the results"},
     ht_fir,
     .smooths = true,
     .has_cutoff = true,
     .is_causal = true,
     .highest_order = HT_MAX_FIR_ORDER},
    {{"none", "positions as measured, with central differences"},
     ht_differentiate_stretch,
     .smooths = false},
};

const ht_choice *ht_filter_choice(size_t index) {
    return index < G_N_ELEMENTS(filters) ? &filters[index].choice : NULL;
}

const ht_filter *ht_filter_of(const ht_smooth_settings *settings) {
    return (const ht_filter *)ht_choice_find(ht_filter_choice, settings->filter);
}

/* A fit can dip below zero; a speed cannot. */
static void smooth_speed(const ht_stretch *stretch, double *speed, const ht_filter *filter,
                         const ht_smooth_settings *settings) {
    g_autofree double *spare = ht_doubles_new(stretch->count);
    ht_stretch speeds = {stretch->count, 1, stretch->time_seconds, {speed}, {spare}};
    filter->apply(&speeds, settings);
    for (size_t i = 0; i < stretch->count; i++)
        speed[i] = MAX(speed[i], 0);
}

static void find_speeds(const ht_stretch *stretch, double *restrict speed) {
    const double *x = stretch->velocity[0], *y = stretch->velocity[1], *z = stretch->velocity[2];
    for (size_t i = 0; i < stretch->count; i++)
        speed[i] = sqrt(x[i] * x[i] + y[i] * y[i] + (z ? z[i] * z[i] : 0));
}

static void filter_stretch(ht_motion *motion, size_t first, size_t last, const ht_filter *filter,
                           const ht_smooth_settings *settings) {
    ht_stretch stretch = {.count = last - first + 1,
                          .axes = motion->axes,
                          .time_seconds = motion->time_seconds + first};
    for (int axis = 0; axis < motion->axes; axis++) {
        stretch.position[axis] = motion->position[axis] + first;
        stretch.velocity[axis] = motion->velocity[axis] + first;
    }
    if (motion->time_seconds[last] == motion->time_seconds[first]) {
        for (size_t i = first; i <= last; i++)
            ht_gaps_blank_rates(motion, i);
        return;
    }
    filter->apply(&stretch, settings);
    bool again = filter->smooths && settings->smooth_speed;
    if (again)
        ht_differentiate_stretch(&stretch, settings);
    find_speeds(&stretch, motion->speed + first);
    if (again)
        smooth_speed(&stretch, motion->speed + first, filter, settings);
    ht_differentiate(stretch.time_seconds, motion->speed + first, stretch.count,
                     motion->acceleration + first);
}

static double window_seconds(const ht_motion *motion, const ht_filter *filter,
                             const ht_smooth_settings *settings) {
    double asked = filter->has_cutoff ? 1 / ht_smooth_cutoff_hz(settings)
                   : isnan(settings->window_fraction)
                       ? settings->window_ms / 1000
                       : settings->window_fraction * (double)motion->count * motion->step_seconds;
    return fmax(filter->smooths ? asked : 0, 2 * motion->step_seconds);
}

ht_motion *ht_smooth(const ht_series *series, const ht_smooth_settings *settings) {
    const ht_filter *filter = ht_filter_of(settings);
    /* Differences and windows by fraction are defined on the rows that exist. */
    bool fill_rows = filter->smooths && isnan(settings->window_fraction);
    ht_motion *motion = ht_gaps_mark(series, settings->max_gap_ms / 1000, fill_rows);
    motion->window_seconds = window_seconds(motion, filter, settings);

    g_autofree size_t *known = ht_array_resize(NULL, motion->count, sizeof *known);
    size_t count = 0;
    for (size_t i = 0; i < motion->count; i++)
        if (motion->status[i] != HT_SAMPLE_LOST)
            known[count++] = i;
    g_autofree double *deviations = ht_deviations(motion, known, count);
    motion->jitter = ht_jitter(motion, known, deviations, count);
    double steps = 0, seconds = 0;
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && (known[end] == known[end - 1] + 1 ||
                               !ht_gap_is_long(motion, known[end - 1], known[end])))
            end++;
        if (filter->smooths && !settings->keep_spikes)
            ht_spikes_replace(motion, known + first, deviations + first, end - first);
        ht_gaps_bridge(motion, known + first, end - first);
        filter_stretch(motion, known[first], known[end - 1], filter, settings);
        const double *time = motion->time_seconds + known[first];
        size_t last = known[end - 1] - known[first];
        steps += (double)(ht_count_times(time, last + 1) - 1);
        seconds += time[last] - time[0];
    }
    motion->mean_rate_hz = seconds > 0 ? steps / seconds : NAN;
    return motion;
}
