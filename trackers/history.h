/* The job is offline: a tracker may look at the frames that it has passed, and change its mind. */
#ifndef HT_TRACKERS_HISTORY_H
#define HT_TRACKERS_HISTORY_H

#include "trackers/reel.h"
#include "trackers/track.h"

#include <math.h>

typedef struct {
    double x, y; /* NaN when lost */
    double confidence;
} ht_sighting;

#define HT_LOST ((ht_sighting){NAN, NAN, 0})

/* One point's pass through a clip. Steps count from 0 at the frame where the point was given. */
typedef struct {
    ht_reel *reel;
    GArray *rows; /* an ht_track_row for each step, the present one too */
    /* The tracker raises this to the step before which it will look at nothing again. */
    int64_t settled_step;
} ht_history;

static inline ht_track_row *ht_history_row(const ht_history *history, int64_t step) {
    return &g_array_index(history->rows, ht_track_row, step);
}

/* Adds the next step, as lost until it is revised. */
void ht_history_add(ht_history *history, const ht_frame *frame);

/* The frame of a step, or NULL if it cannot be read again. This ends the life of every
 * frame that the tracker was given before, but for the first. */
const ht_frame *ht_history_frame(ht_history *history, int64_t step);

void ht_history_revise(ht_history *history, int64_t step, ht_sighting sighting);

#endif
