#ifndef HT_FILTERS_GAPS_H
#define HT_FILTERS_GAPS_H

#include "filters/motion.h"

/* The series as a motion, each sample measured or lost, with no derivatives yet. A long run of
 * missing rows becomes one lost sample. A short one is filled with lost samples if `fill_rows`, and
 * otherwise only counted as bridged. `max_gap_seconds` is NaN for the default. */
ht_motion *ht_gaps_mark(const ht_series *series, double max_gap_seconds, bool fill_rows);

/* The limit that it goes by, for samples `step_seconds` apart. */
double ht_gaps_longest_bridged(double max_gap_seconds, double step_seconds);

/* For a sample that has no neighbour at another time. */
void ht_gaps_blank_rates(ht_motion *motion, size_t index);

/* Whether too much is missing between two samples that have only lost ones between them. */
bool ht_gap_is_long(const ht_motion *motion, size_t before, size_t after);

/* Interpolates the samples that lie between the `count` rising indices in `known`. */
void ht_gaps_bridge(ht_motion *motion, const size_t *known, size_t count);

#endif
