/* Where and when a reach will end, by a bounded minimum-jerk fit to the path so far (Zeng, 2024).
 * Nothing is allocated after ht_forecaster_new. */
#ifndef HT_KINEMATICS_FORECAST_H
#define HT_KINEMATICS_FORECAST_H

#include "core/series.h"

#include <stdbool.h>

typedef struct {
    double step_seconds;
    double onset_speed; /* per second; the paper's is 3 cm */
    double bound;       /* the end lies within this of the latest position, on each axis; 0.5 m */
    double
        search_seconds; /* how long before the onset the reach may have begun; the paper's is 0 */
} ht_forecast_settings;

/* At rest, the end is the latest position and no time remains. */
typedef struct {
    bool is_moving;
    double end[HT_MAX_AXES];
    double remaining_seconds; /* after the latest position; at most 2 */
} ht_forecast;

typedef struct ht_forecaster ht_forecaster;

ht_forecaster *ht_forecaster_new(ht_forecast_settings settings);
void ht_forecaster_free(ht_forecaster *forecaster);
void ht_forecaster_reset(ht_forecaster *forecaster);

/* Positions come a step apart. z is 0 in two dimensions. */
ht_forecast ht_forecaster_push(ht_forecaster *forecaster, const double position[HT_MAX_AXES]);

/* The standard deviation on one axis of the velocity that marks an onset, for positions whose own
 * is `jitter`. */
double ht_forecast_speed_jitter(double period_seconds, double jitter);

/* The fit alone, to `count` positions (at least 2) of three numbers, from the onset on. */
ht_forecast ht_forecast_fit(const double *path, size_t count, ht_forecast_settings settings);

#endif
