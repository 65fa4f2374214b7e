/* Searching a wide area with the correlation filter. */
#ifndef HT_TRACKERS_SWEEP_H
#define HT_TRACKERS_SWEEP_H

#include "trackers/finder.h"

enum {
    HT_SWEEP_MATCHES = 4
};

/* The strongest separate matches within `reach_px` of `centre`, strongest first, each fitted in
 * size and angle. What the start frame already showed is scenery, and left out. Gives their number.
 */
int ht_sweep(ht_finder *finder, const ht_tracker_start *start, const ht_frame *frame,
             ht_pose centre, double reach_px, ht_match matches[HT_SWEEP_MATCHES]);

#endif
