/* The text files of a simulated study. The caller frees what is returned. */
#ifndef HT_SIMULATE_TABLES_H
#define HT_SIMULATE_TABLES_H

#include "simulate/trial.h"

/* "p01_t02" followed by `ending`. */
char *ht_trial_file_name(const ht_trial *trial, const char *ending);

GString *ht_trials_csv(const ht_trial *trials, size_t count);
GString *ht_planted_csv(const ht_trial *trials, size_t count);
GString *ht_samples_csv(const ht_trial *trials, size_t count);
GString *ht_truth_csv(const ht_trial *trial);

#endif
