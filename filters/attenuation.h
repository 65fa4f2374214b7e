/* What a smoothing does to the peak speed of a reach. */
#ifndef HT_FILTERS_ATTENUATION_H
#define HT_FILTERS_ATTENUATION_H

#include "filters/smooth.h"

typedef struct {
    double reach_seconds;
    double loss; /* a share of the true peak speed; below 0 where the filter overshoots */
} ht_attenuation;

typedef struct {
    double step_seconds, seconds; /* both above 0 */
    double seconds_to_peak;
} ht_trial_shape;

/* The highest peak of speed between two times of a trial, of which `motion` is the smoothing. */
ht_peak ht_attenuation_peak(const ht_smooth_settings *settings, const ht_series *series,
                            const ht_motion *motion, double from_seconds, double to_seconds);

/* For the minimum-jerk reach in such a trial whose peak, as above, is `peak_seconds` wide. */
ht_attenuation ht_attenuation_of(const ht_smooth_settings *settings, ht_trial_shape shape,
                                 double peak_seconds);

/* The shares by which a trial's peak speed is below that of a light smoothing; NaN if unknown. */
typedef struct {
    double whole;        /* noise raises the lighter peak, and so counts in this */
    double beyond_noise; /* less a generous allowance for that; may be far below 0 */
} ht_shortfall;

/* The light smoothing is LOWESS over this window. */
double ht_light_window_ms(const ht_smooth_settings *settings);

/* Arguments as for ht_attenuation_peak. */
ht_shortfall ht_shortfall_of(const ht_smooth_settings *settings, const ht_series *series,
                             const ht_motion *motion, double from_seconds, double to_seconds);

#endif
