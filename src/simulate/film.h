#ifndef HT_SIMULATE_FILM_H
#define HT_SIMULATE_FILM_H

#include "simulate/trial.h"

/* Renders every frame of the trial into an H.264 file. */
bool ht_sim_film(const ht_sim_trial *trial, const char *path, ht_error *error);

#endif
