/* The text files of a simulated study. The caller frees what is returned. */
#ifndef HT_SIMULATE_TABLES_H
#define HT_SIMULATE_TABLES_H

#include "simulate/trial.h"

/* "p01_t02" followed by `ending`. */
char *ht_sim_trial_file_name(const ht_sim_trial *trial, const char *ending);

GString *ht_sim_trials_csv(const ht_sim_trial *trials, size_t count);
GString *ht_sim_planted_csv(const ht_sim_trial *trials, size_t count);
GString *ht_sim_truth_csv(const ht_sim_trial *trial);

/* An ht_sim_trial_rows, for samples.csv. */
void ht_sim_add_samples(const void *trials, size_t index, GString *csv);

#endif
