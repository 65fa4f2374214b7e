/* Reads a region of a frame at a lower resolution. */
#ifndef HT_TRACKERS_SHRINKER_H
#define HT_TRACKERS_SHRINKER_H

#include "core/frames.h"
#include "trackers/patch.h"

/* Starts zeroed. */
typedef struct {
    ht_image band, shrunk;
} ht_shrinker;

/* Takes the memory for square regions of up to this side and factor. */
void ht_shrinker_reserve(ht_shrinker *shrinker, int side, int factor, int planes);
void ht_shrinker_clear(ht_shrinker *shrinker);

/* Fills `shrunk` with the means of squares of `factor` pixels a side. `region` counts squares. */
void ht_shrinker_read(ht_shrinker *shrinker, const ht_frame *frame, ht_rect region, int factor,
                      int planes);

#endif
