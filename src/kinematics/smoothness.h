/* Measures of how smooth a movement is. None depends on the units of length or, but for the
 * spectrum's limit of 10 Hz, of time. Each is NaN or infinite where it is undefined. */
#ifndef HT_KINEMATICS_SMOOTHNESS_H
#define HT_KINEMATICS_SMOOTHNESS_H

#include "kinematics/segment.h"

/* SPARC, after Balasubramanian and others (2015). NaN for a movement of over a minute. */
double ht_spectral_arc_length(const ht_motion *motion, const ht_segment *segment);

/* The root of half the integrated squared jerk, times duration⁵ over path length². */
double ht_normalised_jerk(const ht_motion *motion, const ht_segment *segment, double path_length);

/* Minus the logarithm of the speed's integrated squared second derivative, times duration³ over
 * peak speed². */
double ht_log_dimensionless_jerk(const ht_motion *motion, const ht_segment *segment,
                                 double peak_speed);

#endif
