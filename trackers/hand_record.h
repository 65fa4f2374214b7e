/* What a clip has shown of one hand: when it was there, which hand it is, and how far it went.
 *
 * The networks also see hands in other things, but seldom with certainty, and never for long. So
 * sightings are grouped into unbroken visits, and only a confirmed visit counts for anything. */
#ifndef HT_TRACKERS_HAND_RECORD_H
#define HT_TRACKERS_HAND_RECORD_H

#include "trackers/hand_finder.h"

/* A hand is followed down to the network's own threshold, but a visit begins only with this. */
#define HT_PLAIN_PRESENCE 0.9

typedef struct {
    double seen_seconds;
    double rightness_seconds; /* the votes, weighted by time */
    double travel_px;
} ht_hand_tally;

typedef struct {
    double first_seconds, last_seconds;
    double plain_seconds, sure_seconds;
    ht_hand_tally tally;
} ht_hand_visit;

typedef struct {
    GArray *visits;
    double most_sure_seconds; /* of any one visit */
    /* Where each joint of the latest visit last came to, and when that was checked. */
    ht_place marks[HT_JOINTS];
    double marked_seconds;
} ht_hand_record;

void ht_hand_record_init(ht_hand_record *record);
void ht_hand_record_clear(ht_hand_record *record);

/* The sighting stands for `span_seconds` of footage. */
void ht_hand_record_add(ht_hand_record *record, const ht_hand_sighting *sighting,
                        double time_seconds, double span_seconds, bool starts_visit);

/* NULL before the first sighting. */
const ht_hand_visit *ht_hand_record_latest(const ht_hand_record *record);

/* `watched_seconds` is the sum of all spans, with or without a sighting. */
bool ht_hand_record_confirms(const ht_hand_record *record, const ht_hand_visit *visit,
                             double watched_seconds);

/* Over the confirmed visits. */
ht_hand_tally ht_hand_record_total(const ht_hand_record *record, double watched_seconds);

#endif
