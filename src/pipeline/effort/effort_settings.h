/* The options of `fitts` and `endurance`. */
#ifndef HT_PIPELINE_EFFORT_EFFORT_SETTINGS_H
#define HT_PIPELINE_EFFORT_EFFORT_SETTINGS_H

#include "core/options.h"

typedef struct {
    const char *by, *distance_column, *width_column, *time_column, *time_unit;
    bool keeps_outliers;
} ht_fitts_settings;

typedef struct {
    const char *body, *arm;
    double masses[3], lengths[3], max_torque, window_ms; /* NaN where not given */
} ht_endurance_settings;

#define HT_ENDURANCE_DEFAULTS                                                                      \
    { .masses = {NAN, NAN, NAN}, .lengths = {NAN, NAN, NAN}, .max_torque = NAN, .window_ms = NAN }

extern const ht_option ht_fitts_options[], ht_endurance_options[];

/* What a person's measures can be, in kg, m and N m. */
#define HT_MASS_RANGE .minimum = 0.03, .maximum = 20
#define HT_LENGTH_RANGE .minimum = 0.05, .maximum = 0.7
#define HT_TORQUE_RANGE .minimum = 1, .maximum = 500

#endif
