#include "trackers/hand_record.h"

#include <string.h>

static const double confirming_seconds = 0.25;

/* Travel is measured about ten times a second, however often the hand is seen, and in steps well
 * above the network's jitter. */
static const double marking_seconds = 0.09, least_step_in_hands = 0.15;

void ht_hand_record_init(ht_hand_record *record) {
    *record = (ht_hand_record){.visits = g_array_new(FALSE, FALSE, sizeof(ht_hand_visit))};
}

void ht_hand_record_clear(ht_hand_record *record) {
    g_array_unref(record->visits);
}

/* Filmed hands mostly pass. Of a drawn or imagined one, the network doubts the presence, or cannot
 * tell the side. */
static bool is_sure(const ht_hand_sighting *sighting) {
    return sighting->hand.presence >=
           (fabs(sighting->rightness) >= 0.85 ? HT_PLAIN_PRESENCE : 0.95);
}

/* The mean over the joints. */
static double move_marks(ht_hand_record *record, const ht_hand *hand) {
    double travel_px = 0;
    for (int joint = 0; joint < HT_JOINTS; joint++) {
        double step_px = ht_place_distance(record->marks[joint], hand->joints[joint]);
        if (step_px > least_step_in_hands * hand->size_px) {
            record->marks[joint] = hand->joints[joint];
            travel_px += step_px / HT_JOINTS;
        }
    }
    return travel_px;
}

void ht_hand_record_add(ht_hand_record *record, const ht_hand_sighting *sighting,
                        double time_seconds, double span_seconds, bool starts_visit) {
    if (starts_visit) {
        ht_hand_visit visit = {.first_seconds = time_seconds};
        g_array_append_val(record->visits, visit);
        memcpy(record->marks, sighting->hand.joints, sizeof record->marks);
        record->marked_seconds = time_seconds;
    }
    ht_hand_visit *visit = &g_array_index(record->visits, ht_hand_visit, record->visits->len - 1);
    visit->last_seconds = time_seconds;
    visit->tally.seen_seconds += span_seconds;
    visit->tally.rightness_seconds += sighting->rightness * span_seconds;
    if (is_sure(sighting))
        visit->sure_seconds += span_seconds;
    if (sighting->hand.presence >= HT_PLAIN_PRESENCE)
        visit->plain_seconds += span_seconds;
    record->most_sure_seconds = MAX(record->most_sure_seconds, visit->sure_seconds);
    if (time_seconds - record->marked_seconds >= marking_seconds) {
        visit->tally.travel_px += move_marks(record, &sighting->hand);
        record->marked_seconds = time_seconds;
    }
}

const ht_hand_visit *ht_hand_record_latest(const ht_hand_record *record) {
    guint count = record->visits->len;
    return count ? &g_array_index(record->visits, ht_hand_visit, count - 1) : NULL;
}

/* Once one visit has proved the hand, less is asked of the others. */
bool ht_hand_record_confirms(const ht_hand_record *record, const ht_hand_visit *visit,
                             double watched_seconds) {
    return MIN(record->most_sure_seconds, visit->plain_seconds) >
           MIN(confirming_seconds, watched_seconds / 2);
}

ht_hand_tally ht_hand_record_total(const ht_hand_record *record, double watched_seconds) {
    ht_hand_tally total = {0};
    for (guint i = 0; i < record->visits->len; i++) {
        const ht_hand_visit *visit = &g_array_index(record->visits, ht_hand_visit, i);
        if (!ht_hand_record_confirms(record, visit, watched_seconds))
            continue;
        total.seen_seconds += visit->tally.seen_seconds;
        total.rightness_seconds += visit->tally.rightness_seconds;
        total.travel_px += visit->tally.travel_px;
    }
    return total;
}
