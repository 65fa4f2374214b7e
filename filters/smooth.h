/* From measured positions to a motion: spikes out, short gaps bridged, then each stretch between
 * long gaps smoothed and differentiated on its own. */
#ifndef HT_FILTERS_SMOOTH_H
#define HT_FILTERS_SMOOTH_H

#include "core/options.h"
#include "filters/motion.h"

typedef struct {
    const char *filter; /* a name from ht_filter_choice */
    double window_ms;   /* HT_OPTION_AUTO until ht_window_choose has seen the data */
    bool window_was_chosen;
    double window_fraction; /* of the samples; replaces window_ms unless NaN */
    double cutoff_hz;       /* replaces window_ms unless NaN */
    int order;              /* 0 for the filter's own */
    bool keep_delay;
    int robust_passes;
    bool smooth_speed; /* speed from differences of the smoothed positions, then smoothed again */
    double max_gap_ms; /* NaN: 50 ms, or two samples if that is longer */
    bool keep_spikes;  /* the filter "none" always keeps them */
} ht_smooth_settings;

ht_smooth_settings ht_smooth_defaults(void);
extern const ht_option ht_smooth_options[];
const ht_choice *ht_filter_choice(size_t index);

/* Fails for options that the filter does not take, or that contradict each other. */
bool ht_smooth_check(const ht_smooth_settings *settings, ht_error *error);

/* Fails if the motion's rate was too low for the cut-off. Such a motion must not be used. */
bool ht_smooth_check_rate(const ht_smooth_settings *settings, const ht_motion *motion,
                          ht_error *error);

/* Clears those `settings` that would stand in the way of the options about to be `given`. There, a
 * NULL filter and a NaN window are not given. */
void ht_smooth_overrule(ht_smooth_settings *settings, const ht_smooth_settings *given);

/* What the settings come to. The cut-off is NaN for a filter that has none; the order is that of
 * savgol and butterworth; fir's delay is in samples. */
double ht_smooth_cutoff_hz(const ht_smooth_settings *settings);
int ht_smooth_order(const ht_smooth_settings *settings);
double ht_smooth_savgol_samples(const ht_smooth_settings *settings, double step_seconds);
double ht_smooth_fir_delay(const ht_smooth_settings *settings, double step_seconds);

/* Takes any series, even an empty or wholly missing one, and settings that pass ht_smooth_check.
 * Runs on the calling thread. The caller frees the result. */
ht_motion *ht_smooth(const ht_series *series, const ht_smooth_settings *settings);

#endif
