#include "filters/smooth.h"

#include "filters/derivative.h"
#include "filters/gaps.h"
#include "filters/regression.h"
#include "filters/spikes.h"

static void differentiate_only(const ht_stretch *stretch,
                               G_GNUC_UNUSED const ht_smooth_settings *settings) {
    for (int axis = 0; axis < stretch->axes; axis++)
        ht_differentiate(stretch->time_seconds, stretch->position[axis], stretch->count,
                         stretch->velocity[axis]);
}

static const ht_filter filters[] = {
    {{"lowess", "a weighted straight line around each sample"}, true, ht_lowess},
    {{"loess", "a weighted parabola, which cuts corners less and keeps more noise"},
     true,
     ht_loess},
    {{"none", "positions as measured, with central differences"}, false, differentiate_only},
};

const ht_choice *ht_filter_choice(size_t index) {
    return index < G_N_ELEMENTS(filters) ? &filters[index].choice : NULL;
}

ht_smooth_settings ht_smooth_defaults(void) {
    return (ht_smooth_settings){
        .filter = "lowess", .window_ms = 80, .window_fraction = NAN, .max_gap_ms = NAN};
}

const ht_option ht_smooth_options[] = {
    {"filter", "NAME", "how to smooth the positions", HT_OPTION_TEXT,
     offsetof(ht_smooth_settings, filter), .choice = ht_filter_choice},
    {"window", "MS", "length of the smoothing window; longer is smoother and lowers peaks more",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, window_ms), .minimum = 0.01, .maximum = 1e6},
    {"window-fraction", "SHARE", "the window as a share of the trial's samples, in place of a time",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, window_fraction), .minimum = 1e-6,
     .maximum = 1},
    {"robust-passes", "N", "refit N times with less weight on outliers; this blunts sharp turns",
     HT_OPTION_INTEGER, offsetof(ht_smooth_settings, robust_passes), .maximum = 20},
    {"smooth-speed", NULL,
     "take speed from differences of the smoothed positions and smooth it again, which lowers "
     "peaks more",
     HT_OPTION_FLAG, .offset = offsetof(ht_smooth_settings, smooth_speed)},
    {"max-gap", "MS", "longest gap to bridge (default: 50, or two samples if that is longer)",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, max_gap_ms), .maximum = 1e9},
    {"keep-spikes", NULL, "do not remove isolated spikes before smoothing", HT_OPTION_FLAG,
     .offset = offsetof(ht_smooth_settings, keep_spikes)},
    {0},
};

/* `spare` has room for the speed's own rate of change. A fit can dip below zero; a speed cannot. */
static void smooth_speed(const ht_stretch *stretch, double *speed, double *spare,
                         const ht_filter *filter, const ht_smooth_settings *settings) {
    ht_stretch speeds = {stretch->count, 1, stretch->time_seconds, {speed}, {spare}};
    filter->apply(&speeds, settings);
    for (size_t i = 0; i < stretch->count; i++)
        speed[i] = MAX(speed[i], 0);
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
    bool takes_time = motion->time_seconds[last] > motion->time_seconds[first];
    if (takes_time)
        filter->apply(&stretch, settings);
    bool again = takes_time && filter->smooths && settings->smooth_speed;
    if (again)
        differentiate_only(&stretch, settings);
    for (size_t i = first; i <= last; i++) {
        double squares = 0;
        for (int axis = 0; axis < motion->axes; axis++) {
            if (!takes_time)
                motion->velocity[axis][i] = NAN;
            squares += motion->velocity[axis][i] * motion->velocity[axis][i];
        }
        motion->speed[i] = sqrt(squares);
        motion->acceleration[i] = NAN;
    }
    if (again)
        smooth_speed(&stretch, motion->speed + first, motion->acceleration + first, filter,
                     settings);
    if (takes_time)
        ht_differentiate(stretch.time_seconds, motion->speed + first, stretch.count,
                         motion->acceleration + first);
}

static double window_seconds(const ht_motion *motion, const ht_filter *filter,
                             const ht_smooth_settings *settings) {
    double asked = isnan(settings->window_fraction)
                       ? settings->window_ms / 1000
                       : settings->window_fraction * (double)motion->count * motion->step_seconds;
    return fmax(filter->smooths ? asked : 0, 2 * motion->step_seconds);
}

ht_motion *ht_smooth(const ht_series *series, const ht_smooth_settings *settings) {
    const ht_filter *filter = (const ht_filter *)ht_choice_find(ht_filter_choice, settings->filter);
    /* Differences and windows by fraction are defined on the rows that exist. */
    bool fill_rows = filter->smooths && isnan(settings->window_fraction);
    ht_motion *motion = ht_gaps_mark(series, settings->max_gap_ms / 1000, fill_rows);
    motion->window_seconds = window_seconds(motion, filter, settings);

    g_autofree size_t *known = g_new(size_t, motion->count);
    size_t count = 0;
    for (size_t i = 0; i < motion->count; i++)
        if (motion->status[i] != HT_SAMPLE_LOST)
            known[count++] = i;
    motion->jitter = ht_jitter(motion, known, count);
    for (size_t first = 0, end = 1; first < count; first = end++) {
        while (end < count && !ht_gap_is_long(motion, known[end - 1], known[end]))
            end++;
        if (filter->smooths && !settings->keep_spikes)
            ht_spikes_replace(motion, known + first, end - first);
        ht_gaps_bridge(motion, known + first, end - first);
        filter_stretch(motion, known[first], known[end - 1], filter, settings);
    }
    return motion;
}
