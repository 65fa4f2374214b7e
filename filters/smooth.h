/* From measured positions to a motion: spikes out, short gaps bridged, then each stretch between
 * long gaps smoothed and differentiated on its own. */
#ifndef HT_FILTERS_SMOOTH_H
#define HT_FILTERS_SMOOTH_H

#include "core/options.h"
#include "filters/motion.h"

typedef struct {
    const char *filter; /* a name from ht_filter_choice */
    double window_ms;
    double window_fraction; /* of the samples; replaces window_ms unless NaN */
    int robust_passes;
    bool smooth_speed; /* speed from differences of the smoothed positions, then smoothed again */
    double max_gap_ms; /* NaN: 50 ms, or two samples if that is longer */
    bool keep_spikes;  /* the filter "none" always keeps them */
} ht_smooth_settings;

ht_smooth_settings ht_smooth_defaults(void);
extern const ht_option ht_smooth_options[];
const ht_choice *ht_filter_choice(size_t index);

/* Takes any series, even an empty or wholly missing one, and settings within the options' limits.
 * Runs on the calling thread. The caller frees the result. */
ht_motion *ht_smooth(const ht_series *series, const ht_smooth_settings *settings);

#endif
