/* Following given points with a tracker that goes a frame at a time. */
#ifndef HT_TRACKERS_PASSES_H
#define HT_TRACKERS_PASSES_H

#include "trackers/tracker.h"

/* As ht_track. */
bool ht_track_points(const ht_passage *passage, GArray *rows, ht_error *error);

#endif
