/* One joint's track, from exact steps between frames and rough places now and then. */
#ifndef HT_TRACKERS_FUSION_H
#define HT_TRACKERS_FUSION_H

#include "trackers/history.h"

/* What is known of a joint in one frame. Variances are for each axis, in square pixels, and
 * infinite for what was not measured. */
typedef struct {
    double time_seconds;
    ht_place step; /* from the frame before */
    double step_variance;
    ht_place place;
    double place_variance;
} ht_clue;

static inline ht_clue ht_no_clue(double time_seconds) {
    return (ht_clue){time_seconds, .step_variance = INFINITY, .place_variance = INFINITY};
}

/* Fills a sighting for each clue. */
void ht_fuse(const ht_clue *clues, size_t count, ht_sighting *sightings);

#endif
