/* Each look first gathers sightings: where the hands were, and if need be wherever the palm
 * detector points. Only then are they dealt to the slots, by place, size and handedness, so that a
 * crop which slid from one hand to the other does not take its slot along. */
#include "trackers/hand_record.h"

#include <string.h>

enum {
    NONE = -1,
    MOST_SIGHTINGS = HT_MOST_HANDS + HT_MOST_PALMS,
};

/* For so long, a lost hand is expected back nearby. */
static const double recent_seconds = 0.5;
/* Between searches of the whole frame: when a hand is wanted, and for a second one. */
static const double eager_seconds = 0.015, idle_seconds = 0.5;
/* One look vouches for no more footage than this. */
static const double longest_span_seconds = 0.1;
/* What a sighting's misfit must exceed for it to be another hand. */
static const double misfit_of_stranger = 1.4;

typedef struct {
    ht_hand_record record;
    ht_hand_sighting last;
    double last_seconds;
    bool is_followed;  /* seen in the latest look */
    ht_place velocity; /* pixels a second */
    ht_place expected; /* the crop's centre in the frame at hand */
} hand_slot;

struct ht_hand_watch {
    const ht_clip_info *clip;
    ht_hand_finder *finder;
    hand_slot slots[HT_MOST_HANDS];
    double now_seconds, searched_seconds, watched_seconds;
};

typedef struct {
    int count;
    ht_hand_sighting list[MOST_SIGHTINGS];
} sightings;

ht_hand_watch *ht_hand_watch_new(const ht_hand_settings *settings, const ht_clip_info *clip,
                                 ht_error *error) {
    ht_hand_finder *finder = ht_hand_finder_new(settings, clip, error);
    if (!finder)
        return NULL;
    ht_hand_watch *watch = g_new(ht_hand_watch, 1);
    *watch = (ht_hand_watch){clip, finder, .searched_seconds = -INFINITY};
    for (int i = 0; i < HT_MOST_HANDS; i++)
        ht_hand_record_init(&watch->slots[i].record);
    return watch;
}

void ht_hand_watch_free(ht_hand_watch *watch) {
    if (!watch)
        return;
    for (int i = 0; i < HT_MOST_HANDS; i++)
        ht_hand_record_clear(&watch->slots[i].record);
    ht_hand_finder_free(watch->finder);
    g_free(watch);
}

static ht_hand_tally total_of(const ht_hand_watch *watch, const hand_slot *slot) {
    return ht_hand_record_total(&slot->record, watch->watched_seconds);
}

static double seconds_unseen(const ht_hand_watch *watch, const hand_slot *slot) {
    return watch->now_seconds - slot->last_seconds;
}

/* Whether its latest visit may go on. One that stays doubtful is ended, to free the slot. */
static bool is_about(const ht_hand_watch *watch, const hand_slot *slot) {
    const ht_hand_visit *visit = ht_hand_record_latest(&slot->record);
    return visit && (slot->is_followed || seconds_unseen(watch, slot) <= recent_seconds) &&
           (visit->tally.seen_seconds - visit->plain_seconds <= 2 * recent_seconds ||
            ht_hand_record_confirms(&slot->record, visit, watch->watched_seconds));
}

/* From where the hand is expected, as a share of how far it might have strayed by now. */
static double straying(const ht_hand_watch *watch, const hand_slot *slot,
                       const ht_hand_sighting *seen) {
    double reach_in_hands = 0.5 + 8 * seconds_unseen(watch, slot);
    return ht_place_distance(slot->expected, seen->crop.centre) /
           (reach_in_hands * slot->last.hand.size_px);
}

static bool continues_visit(const ht_hand_watch *watch, const hand_slot *slot,
                            const ht_hand_sighting *seen) {
    return is_about(watch, slot) && straying(watch, slot, seen) < misfit_of_stranger &&
           fabs(log2(seen->hand.size_px / slot->last.hand.size_px)) < 1;
}

static double misfit(const ht_hand_watch *watch, const hand_slot *slot,
                     const ht_hand_sighting *seen) {
    bool continues = continues_visit(watch, slot, seen);
    if (!continues && seen->hand.presence < HT_PLAIN_PRESENCE)
        return INFINITY;
    ht_hand_tally known = total_of(watch, slot);
    if (known.seen_seconds == 0 && !continues)
        return misfit_of_stranger;
    if (known.seen_seconds == 0)
        known = ht_hand_record_latest(&slot->record)->tally;
    double absence = 0.7 * MIN(seconds_unseen(watch, slot) / recent_seconds, 1);
    double other_side = MAX(0, -seen->rightness * known.rightness_seconds / known.seen_seconds);
    double other_size = fabs(log(seen->hand.size_px / slot->last.hand.size_px)) / 2;
    return straying(watch, slot, seen) + absence + other_side + other_size;
}

static bool is_same_hand(const ht_hand *first, const ht_hand *second) {
    double apart_px = 0;
    for (int joint = 0; joint < HT_JOINTS; joint++)
        apart_px += ht_place_distance(first->joints[joint], second->joints[joint]) / HT_JOINTS;
    return apart_px < 0.25 * MAX(first->size_px, second->size_px);
}

static bool is_alike(ht_crop first, ht_crop second, double share_of_side) {
    return ht_place_distance(first.centre, second.centre) +
               fabs(first.side_px - second.side_px) / 2 <
           share_of_side * first.side_px;
}

static void examine(ht_hand_watch *watch, const ht_frame *frame, ht_crop crop, bool is_rough,
                    sightings *found) {
    ht_hand_sighting seen = ht_hand_finder_joints(watch->finder, frame, crop);
    /* The network is most exact on a hand that sits in the crop as those of its training did. */
    if (seen.hand.is_seen && (is_rough || !is_alike(crop, seen.crop, 0.15)))
        seen = ht_hand_finder_joints(watch->finder, frame, seen.crop);
    if (!seen.hand.is_seen)
        return;
    for (int i = 0; i < found->count; i++)
        if (is_same_hand(&found->list[i].hand, &seen.hand)) {
            if (seen.hand.presence > found->list[i].hand.presence)
                found->list[i] = seen;
            return;
        }
    found->list[found->count++] = seen;
}

static void search(ht_hand_watch *watch, const ht_frame *frame, sightings *found) {
    watch->searched_seconds = watch->now_seconds;
    ht_palm palms[HT_MOST_PALMS];
    int count = ht_hand_finder_palms(watch->finder, frame, palms);
    for (const ht_palm *palm = palms; palm < palms + count; palm++) {
        bool is_known = false;
        for (int i = 0; i < found->count; i++)
            is_known |= is_alike(found->list[i].crop, palm->crop, 0.3);
        if (!is_known)
            examine(watch, frame, palm->crop, true, found);
    }
}

static sightings gather(ht_hand_watch *watch, const ht_frame *frame, bool is_led) {
    double unsearched_seconds = watch->now_seconds - watch->searched_seconds;
    sightings found = {0};
    int about = 0;
    for (const hand_slot *slot = watch->slots; slot < watch->slots + HT_MOST_HANDS; slot++) {
        if (!is_about(watch, slot))
            continue;
        about++;
        ht_crop crop = slot->last.crop;
        if (is_led || !slot->is_followed)
            crop.centre = slot->expected;
        if (slot->is_followed || unsearched_seconds >= eager_seconds)
            examine(watch, frame, crop, false, &found);
    }
    bool is_one_missing = found.count < MAX(about, 1);
    /* Up to 1% early, lest the clock's rounding put a search off by a whole look. */
    if (found.count < HT_MOST_HANDS &&
        unsearched_seconds >= 0.99 * (is_one_missing ? eager_seconds : idle_seconds))
        search(watch, frame, &found);
    return found;
}

/* Fills as many slots as it can, with the least misfit. */
static void deal(const ht_hand_watch *watch, const sightings *found, int dealt[HT_MOST_HANDS]) {
    G_STATIC_ASSERT(HT_MOST_HANDS == 2);
    const double misfit_of_none = 1e6;
    double least = INFINITY;
    for (int second = NONE; second < found->count; second++)
        for (int first = NONE; first < found->count; first++) {
            const int pair[] = {first, second};
            double sum = 0;
            for (int i = 0; i < HT_MOST_HANDS; i++)
                sum += pair[i] == NONE ? misfit_of_none
                                       : misfit(watch, &watch->slots[i], &found->list[pair[i]]);
            if (sum < least && (first != second || first == NONE)) {
                least = sum;
                memcpy(dealt, pair, sizeof pair);
            }
        }
}

static void expect(const ht_hand_watch *watch, hand_slot *slot, const ht_place *moved) {
    double coasting_seconds = MIN(seconds_unseen(watch, slot), recent_seconds / 2);
    ht_place shift = moved ? *moved
                           : (ht_place){slot->velocity.x * coasting_seconds,
                                        slot->velocity.y * coasting_seconds};
    slot->expected =
        (ht_place){slot->last.crop.centre.x + shift.x, slot->last.crop.centre.y + shift.y};
}

static void take(const ht_hand_watch *watch, hand_slot *slot, const ht_hand_sighting *seen,
                 double span_seconds) {
    const double smoothing_seconds = 0.05;
    bool continues = continues_visit(watch, slot, seen);
    ht_place from = slot->last.crop.centre, to = seen->crop.centre;
    double seconds = smoothing_seconds + seconds_unseen(watch, slot);
    slot->velocity =
        continues ? (ht_place){(slot->velocity.x * smoothing_seconds + to.x - from.x) / seconds,
                               (slot->velocity.y * smoothing_seconds + to.y - from.y) / seconds}
                  : (ht_place){0, 0};
    ht_hand_record_add(&slot->record, seen, watch->now_seconds, span_seconds, !continues);
    slot->last = *seen;
    slot->last_seconds = watch->now_seconds;
}

void ht_hand_watch_look(ht_hand_watch *watch, const ht_frame *frame,
                        const ht_place moved[HT_MOST_HANDS], ht_hand hands[HT_MOST_HANDS]) {
    double step_seconds = watch->watched_seconds > 0 ? frame->time_seconds - watch->now_seconds : 0;
    double span_seconds =
        MIN(fmax(step_seconds, 1 / watch->clip->frames_per_second), longest_span_seconds);
    watch->now_seconds = frame->time_seconds;
    for (int i = 0; i < HT_MOST_HANDS; i++)
        expect(watch, &watch->slots[i], moved ? &moved[i] : NULL);
    sightings found = gather(watch, frame, moved != NULL);
    int dealt[HT_MOST_HANDS] = {NONE, NONE};
    deal(watch, &found, dealt);
    for (int i = 0; i < HT_MOST_HANDS; i++) {
        hand_slot *slot = &watch->slots[i];
        if (dealt[i] != NONE)
            take(watch, slot, &found.list[dealt[i]], span_seconds);
        slot->is_followed = dealt[i] != NONE;
        hands[i] = slot->is_followed ? slot->last.hand : (ht_hand){0};
    }
    watch->watched_seconds += span_seconds;
}

bool ht_hand_watch_vouches(const ht_hand_watch *watch, int slot, double time_seconds) {
    const ht_hand_record *record = &watch->slots[slot].record;
    const GArray *visits = record->visits;
    for (guint i = 0; i < visits->len; i++) {
        const ht_hand_visit *visit = &g_array_index(visits, ht_hand_visit, i);
        if (visit->first_seconds <= time_seconds && time_seconds <= visit->last_seconds)
            return ht_hand_record_confirms(record, visit, watch->watched_seconds);
    }
    return false;
}

/* Above 0 if the hand will do. Of hands at rest, the one seen longer counts as moving. */
static double merit(ht_hand_tally total, const char *which) {
    if (g_str_equal(which, "moving"))
        return total.travel_px + 1e-6 * total.seen_seconds;
    return total.rightness_seconds / total.seen_seconds * (g_str_equal(which, "right") ? 1 : -1);
}

bool ht_hand_watch_find(const ht_hand_watch *watch, const char *which, int *slot, ht_error *error) {
    bool is_any_found = false;
    double best = 0;
    for (int i = 0; i < HT_MOST_HANDS; i++) {
        ht_hand_tally total = total_of(watch, &watch->slots[i]);
        is_any_found |= total.seen_seconds > 0;
        if (total.seen_seconds > 0 && merit(total, which) > best) {
            best = merit(total, which);
            *slot = i;
        }
    }
    if (!is_any_found)
        return ht_fail(error, "no hand was found");
    return best > 0 || ht_fail(error, "no %s hand was found, only a %s one", which,
                               g_str_equal(which, "left") ? "right" : "left");
}
