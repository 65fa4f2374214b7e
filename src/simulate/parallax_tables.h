/* The text files of a simulated parallax study. The caller frees what is returned. */
#ifndef HT_SIMULATE_PARALLAX_TABLES_H
#define HT_SIMULATE_PARALLAX_TABLES_H

#include "simulate/rig.h"

#define HT_SIM_CALIBRATION_NAME "calibration.json"

/* "p01_t02_side" followed by `ending`. */
char *ht_sim_take_file_name(const ht_sim_take *take, const char *ending);
GString *ht_sim_take_truth_csv(const ht_sim_take *take);

/* What a person would mark in the pictures, for `calibrate points` and `calibrate screen`. */
GString *ht_sim_rig_points_csv(const ht_sim_rig *rig);
GString *ht_sim_rig_corners_csv(const ht_sim_rig *rig);

/* `rig` is NULL if the study is not filmed. */
GString *ht_sim_touch_trials_csv(const ht_sim_touch *touches, size_t count, const ht_sim_rig *rig);
GString *ht_sim_touch_planted_csv(const ht_sim_touch *touches, size_t count);

typedef struct {
    const ht_sim_rig *rig;
    const ht_sim_touch *touches;
    double jitter_metres; /* on each axis */
} ht_sim_touch_sampling;

/* An ht_sim_trial_rows: the fingertip at the side camera's times. */
void ht_sim_touch_add_samples(const void *sampling, size_t index, GString *csv);

#endif
