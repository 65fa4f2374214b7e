/* Simulated pointing studies, with exact truth and a planted effect of parallax. */
#ifndef HT_SIMULATE_SIMULATE_H
#define HT_SIMULATE_SIMULATE_H

#include "core/progress.h"
#include "core/work.h"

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
    double jitter_px; /* standard deviation of the samples' noise */
} ht_simulate_settings;

ht_simulate_settings ht_simulate_defaults(void);
extern const ht_option ht_simulate_options[];

/* Writes a study into `folder`, which must be new, empty, or an earlier simulated study and nothing
 * else. */
bool ht_simulate(const char *folder, const ht_simulate_settings *settings,
                 const ht_work_settings *work, const ht_progress *progress, ht_error *error);

#endif
