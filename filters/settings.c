/* The options of smoothing, and what they come to for each filter. */
#include "filters/filter.h"

#include <string.h>

/* Pairs the customary 10 Hz with the default 80 ms, which is close to LOWESS's own half power. */
static const double CUTOFF_TIMES_WINDOW_MS = 800;
static const double LOWEST_CUTOFF_HZ = 0.1;

ht_smooth_settings ht_smooth_defaults(void) {
    return (ht_smooth_settings){.filter = "lowess",
                                .window_ms = 80,
                                .window_fraction = NAN,
                                .cutoff_hz = NAN,
                                .max_gap_ms = NAN};
}

const ht_option ht_smooth_options[] = {
    {"filter", "NAME", "how to smooth the positions", HT_OPTION_TEXT,
     offsetof(ht_smooth_settings, filter), .choice = ht_filter_choice},
    {"window", "MS",
     "length of the smoothing window, or auto to choose it from the data; longer is smoother and "
     "lowers peaks more",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, window_ms), .minimum = 0.01, .maximum = 1e6,
     .takes_auto = true},
    {"window-fraction", "SHARE", "the window as a share of the trial's samples, in place of a time",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, window_fraction), .minimum = 1e-6,
     .maximum = 1},
    {"cutoff", "HZ", "for butterworth, kalman and fir (default: 800 / window, so 10)",
     HT_OPTION_NUMBER, offsetof(ht_smooth_settings, cutoff_hz), .minimum = 0.1, .maximum = 1e6},
    {"order", "N",
     "of savgol's polynomial or of each butterworth pass (default: 2), or fir's taps less one "
     "(default: two periods of the cut-off)",
     HT_OPTION_INTEGER, offsetof(ht_smooth_settings, order), .minimum = 1,
     .maximum = HT_MAX_FIR_ORDER},
    {"keep-delay", NULL, "leave fir's results late, as a live system would get them",
     HT_OPTION_FLAG, .offset = offsetof(ht_smooth_settings, keep_delay)},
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

static bool check_filter_takes(const ht_smooth_settings *settings, ht_error *error) {
    const ht_filter *filter = ht_filter_of(settings);
    bool is_plain = filter->is_regression || !filter->smooths;
    const struct {
        const char *option, *filters;
        bool given, taken;
    } cases[] = {
        {"cutoff", "butterworth, kalman or fir", !isnan(settings->cutoff_hz), filter->has_cutoff},
        {"order", "savgol, butterworth or fir", settings->order > 0, filter->highest_order > 0},
        {"keep-delay", "fir", settings->keep_delay, filter->is_causal},
        {"window-fraction", "lowess or loess", !isnan(settings->window_fraction), is_plain},
        {"robust-passes", "lowess or loess", settings->robust_passes > 0, is_plain},
        {"window auto", "lowess or another that smooths", settings->window_ms == HT_OPTION_AUTO,
         filter->smooths},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (cases[i].given && !cases[i].taken)
            return ht_fail_usage(error,
                                 "the filter %s takes no --%s; leave it out, or give --filter %s",
                                 settings->filter, cases[i].option, cases[i].filters);
    return true;
}

bool ht_smooth_check(const ht_smooth_settings *settings, ht_error *error) {
    const ht_filter *filter = ht_filter_of(settings);
    if (!check_filter_takes(settings, error))
        return false;
    if (settings->order > filter->highest_order)
        return ht_fail_usage(error, "the order of %s is at most %d, not %d", settings->filter,
                             filter->highest_order, settings->order);
    if (filter->is_causal && settings->order % 2)
        return ht_fail_usage(
            error,
            "the order of fir must be even, so that its delay is whole samples; give --order %d",
            settings->order + 1);
    if (settings->keep_delay && settings->smooth_speed)
        return ht_fail_usage(
            error, "--smooth-speed would delay the speed twice; leave it or --keep-delay out");
    if (settings->window_ms != HT_OPTION_AUTO)
        return !filter->has_cutoff || ht_smooth_cutoff_hz(settings) >= LOWEST_CUTOFF_HZ ||
               ht_fail_usage(error, "that window is a cut-off below 0.1 Hz; give a shorter one");
    if (!isnan(settings->cutoff_hz) || !isnan(settings->window_fraction))
        return ht_fail_usage(error,
                             "--window auto and --%s both set the smoothing; give one of them",
                             filter->has_cutoff ? "cutoff" : "window-fraction");
    return !(filter->is_causal && settings->order) ||
           ht_fail_usage(error, "--window auto sets the length of fir; leave --order out");
}

bool ht_smooth_check_rate(const ht_smooth_settings *settings, const ht_motion *motion,
                          ht_error *error) {
    double cutoff = ht_smooth_cutoff_hz(settings);
    if (!(cutoff / motion->mean_rate_hz >= HT_HIGHEST_CUTOFF))
        return true;
    char asked[G_ASCII_DTOSTR_BUF_SIZE], rate[G_ASCII_DTOSTR_BUF_SIZE];
    return ht_fail(error,
                   "the cut-off of %s Hz is not below half the sampling rate of %s Hz; give a "
                   "lower --cutoff",
                   g_ascii_formatd(asked, sizeof asked, "%g", cutoff),
                   g_ascii_formatd(rate, sizeof rate, "%.4g", motion->mean_rate_hz));
}

void ht_smooth_overrule(ht_smooth_settings *settings, const ht_smooth_settings *given) {
    if (!isnan(given->window_ms))
        settings->window_fraction = settings->cutoff_hz = NAN;
    if (settings->window_ms == HT_OPTION_AUTO &&
        (!isnan(given->window_fraction) || !isnan(given->cutoff_hz) ||
         g_strcmp0(given->filter, "none") == 0))
        settings->window_ms = ht_smooth_defaults().window_ms;
    if (!given->filter || strcmp(given->filter, settings->filter) == 0)
        return;
    const ht_filter *filter = ht_filter_of(given);
    settings->order = 0;
    settings->keep_delay = false;
    if (!filter->has_cutoff)
        settings->cutoff_hz = NAN;
    if (filter->smooths && !filter->is_regression) {
        settings->window_fraction = NAN;
        settings->robust_passes = 0;
    }
}

double ht_smooth_cutoff_hz(const ht_smooth_settings *settings) {
    if (!ht_filter_of(settings)->has_cutoff)
        return NAN;
    return isnan(settings->cutoff_hz) ? CUTOFF_TIMES_WINDOW_MS / settings->window_ms
                                      : settings->cutoff_hz;
}

int ht_smooth_order(const ht_smooth_settings *settings) {
    return settings->order ? settings->order : 2;
}

/* The twentieth of a sample keeps rounded times from tipping the count. */
double ht_smooth_savgol_samples(const ht_smooth_settings *settings, double step_seconds) {
    double half = floor(settings->window_ms / 2000 / step_seconds + 0.05);
    return 2 * fmax(half, ceil(ht_smooth_order(settings) / 2.0)) + 1;
}

double ht_smooth_fir_delay(const ht_smooth_settings *settings, double step_seconds) {
    return settings->order ? settings->order / 2.0
                           : floor(1 / (ht_smooth_cutoff_hz(settings) * step_seconds) + 0.45);
}
