/* Simulated pointing studies, with exact truth and a planted effect of parallax. */
#ifndef HT_SIMULATE_POINTING_H
#define HT_SIMULATE_POINTING_H

#include "core/options.h"

typedef struct {
    int participants;
    int trials; /* for each participant */
    int levels; /* of parallax */
    double effect;
    const char *hazards;
    int width, height;
    double frames_per_second;
    bool colour;
    double texture;      /* of the skin, as a multiple of the usual */
    double noise_levels; /* standard deviation of the sensor's noise */
    int compression;
    bool samples_only;
    double jitter_px;        /* standard deviation of the samples' noise */
    double fitts_seconds[2]; /* a and b of a planted Fitts's law, if a is above 0 */
} ht_sim_pointing_settings;

#define HT_SIM_POINTING_DEFAULTS(level_count)                                                      \
    {                                                                                              \
        .participants = 4, .trials = 6, .levels = (level_count), .effect = 1, .hazards = "none",   \
        .width = 800, .height = 600, .frames_per_second = 500, .texture = 1, .noise_levels = 2,    \
        .compression = 22, .jitter_px = 0.3, .fitts_seconds = {                                    \
            NAN,                                                                                   \
            NAN                                                                                    \
        }                                                                                          \
    }

extern const ht_sim_pointing_settings ht_sim_pointing_defaults;
extern const ht_option ht_sim_pointing_options[];

#endif
