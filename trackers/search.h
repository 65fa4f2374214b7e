/* Finding a point again that is lost or in doubt. */
#ifndef HT_TRACKERS_SEARCH_H
#define HT_TRACKERS_SEARCH_H

#include "trackers/sweep.h"
#include "trackers/trail.h"

typedef struct {
    int count;
    ht_finding at[HT_SWEEP_MATCHES]; /* the best first */
} ht_candidates;

/* If a sweep is due, fills the empty `candidates` with what it finds better than `present`. */
void ht_search_candidates(ht_trail *trail, const ht_frame *frame, ht_finding present,
                          ht_candidates *candidates);

/* The first candidate that proves to be the point becomes `finding`, and the trail's course and
 * history become that candidate's. */
void ht_search_recover(ht_trail *trail, const ht_candidates *candidates, double now,
                       ht_finding *finding);

#endif
