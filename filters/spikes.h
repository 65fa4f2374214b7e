/* `known` lists, in rising order, the `count` samples that have a position. */
#ifndef HT_FILTERS_SPIKES_H
#define HT_FILTERS_SPIKES_H

#include "filters/motion.h"

/* How far each of them, but the first and the last, lies from the line through its neighbours. The
 * caller frees the array. */
double *ht_deviations(const ht_motion *motion, const size_t *known, size_t count);

/* Their median, and at least half the resolution of the positions. */
double ht_jitter(const ht_motion *motion, const size_t *known, const double *deviations,
                 size_t count);

/* Puts each spike back on its neighbours' line. Needs motion->jitter, and no long gap in `known`.
 */
void ht_spikes_replace(ht_motion *motion, const size_t *known, double *deviations, size_t count);

#endif
