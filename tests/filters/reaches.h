/* Simulated minimum-jerk reaches, for the tests of smoothing and of segmentation. */
#ifndef HT_TESTS_REACHES_H
#define HT_TESTS_REACHES_H

#include "core/random.h"
#include "core/series.h"

/* A point at rest at (100, 200). */
ht_series *resting_series(double seconds, double rate);

/* The share of the way covered, its rate and its acceleration, at `phase` 0 to 1. */
double minimum_jerk(double phase, int derivative);

void add_stroke(ht_series *series, double start_seconds, double seconds, double dx, double dy);
void add_noise(ht_series *series, double deviation, ht_random *random);

/* Both take out the samples from `from_seconds` to before `to_seconds`. */
void blank_cells(ht_series *series, double from_seconds, double to_seconds);
void drop_rows(ht_series *series, double from_seconds, double to_seconds);

#endif
