/* A two-filter Kalman smoother (Fraser and Potter 1969) whose motion model is the measured steps.
 * The places then shift the track only slowly, and most where the steps are least sure, so they
 * put no jumps into it. Places that the rest contradicts are weighted down, and it is run again. */
#include "trackers/fusion.h"

/* In standard deviations of a place. */
static const double OUTLIER_SCALE = 2.5, HALF_CONFIDENCE = 2;
/* Steps that no place confirms at their far end are believed for so long. */
static const double UNCONFIRMED_SECONDS = 0.3;
/* No hand does more, in those standard deviations, which are a fiftieth of its length. */
static const double MOST_ERROR = 4, MOST_SPEED = 1250, MOST_ACCELERATION = 20000;
enum {
    ROUNDS = 4
};

typedef struct {
    ht_place mean;
    double variance; /* infinite for no knowledge */
    /* Of the nearest place behind it: */
    double place_seconds, place_variance, drift_variance;
} belief;

static const belief IGNORANCE = {.variance = INFINITY};

static void combine(belief *known, ht_place place, double variance) {
    if (isinf(variance))
        return;
    double share = isinf(known->variance) ? 1 : known->variance / (known->variance + variance);
    known->mean.x += share * (place.x - known->mean.x);
    known->mean.y += share * (place.y - known->mean.y);
    known->variance = share * variance;
}

static void take_step(belief *known, const ht_clue *clue, int direction) {
    known->mean.x += direction * clue->step.x;
    known->mean.y += direction * clue->step.y;
    known->variance += clue->step_variance;
    known->drift_variance += clue->step_variance;
}

static void take_place(belief *known, const ht_clue *clue, double distrust) {
    if (isinf(clue->place_variance))
        return;
    combine(known, clue->place, distrust * clue->place_variance);
    known->place_seconds = clue->time_seconds;
    known->place_variance = clue->place_variance;
    known->drift_variance = 0;
}

static bool is_fresh(const belief *known, double now) {
    return isfinite(known->variance) && known->drift_variance <= known->place_variance &&
           fabs(now - known->place_seconds) <= UNCONFIRMED_SECONDS;
}

static ht_sighting sighting_from(belief before, belief after, double now) {
    bool is_confirmed = isfinite(before.variance) && isfinite(after.variance);
    if (!is_confirmed && !is_fresh(&before, now) && !is_fresh(&after, now))
        return HT_LOST;
    double usual = isfinite(before.variance) ? before.place_variance : after.place_variance;
    combine(&before, after.mean, after.variance);
    double confidence = 1 / (1 + before.variance / (HALF_CONFIDENCE * HALF_CONFIDENCE * usual));
    return (ht_sighting){before.mean.x, before.mean.y, confidence};
}

static double distrust_of(const ht_clue *clue, ht_sighting fused) {
    if (isinf(clue->place_variance) || isnan(fused.x))
        return 1;
    double miss = hypot(clue->place.x - fused.x, clue->place.y - fused.y) / OUTLIER_SCALE;
    return 1 + miss * miss / clue->place_variance;
}

/* Sightings that steps join. */
typedef struct {
    size_t first, last;
    double weight, deviation_px;
} stretch;

static stretch stretch_from(const ht_clue *clues, const ht_sighting *sightings, size_t count,
                            size_t first) {
    const double seconds_per_place = 0.02;
    stretch found = {first, .last = first};
    for (size_t i = first;
         i < count && !isnan(sightings[i].x) && (i == first || isfinite(clues[i].step_variance));
         i++) {
        found.last = i;
        if (isfinite(clues[i].place_variance)) {
            found.weight += seconds_per_place;
            found.deviation_px = sqrt(clues[i].place_variance);
        }
    }
    found.weight += clues[found.last].time_seconds - clues[first].time_seconds;
    return found;
}

static bool can_follow(const ht_clue *clues, const ht_sighting *sightings, stretch earlier,
                       stretch later) {
    double seconds = clues[later.first].time_seconds - clues[earlier.last].time_seconds;
    ht_place jump = {sightings[later.first].x - sightings[earlier.last].x,
                     sightings[later.first].y - sightings[earlier.last].y};
    double allowed = MOST_SPEED * seconds;
    stretch surer = earlier.weight >= later.weight ? earlier : later;
    if (surer.last > surer.first) {
        const ht_clue *pace = &clues[surer.first == earlier.first ? surer.last : surer.first + 1];
        double steps = seconds / MAX(pace->time_seconds - pace[-1].time_seconds, 1e-9);
        jump = (ht_place){jump.x - steps * pace->step.x, jump.y - steps * pace->step.y};
        allowed = MOST_ACCELERATION * seconds * seconds / 2;
    }
    return hypot(jump.x, jump.y) <=
           (MOST_ERROR + allowed) * MAX(earlier.deviation_px, later.deviation_px);
}

static void erase(ht_sighting *sightings, stretch wrong) {
    for (size_t i = wrong.first; i <= wrong.last; i++)
        sightings[i] = HT_LOST;
}

/* Of two stretches that no hand could join, the slighter is on something else. */
static void erase_jumps(const ht_clue *clues, size_t count, ht_sighting *sightings) {
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(stretch));
    for (size_t i = 0; i < count; i++) {
        if (isnan(sightings[i].x))
            continue;
        stretch next = stretch_from(clues, sightings, count, i);
        bool stands = true;
        while (stands && kept->len > 0) {
            stretch before = g_array_index(kept, stretch, kept->len - 1);
            if (can_follow(clues, sightings, before, next))
                break;
            stands = next.weight > before.weight;
            erase(sightings, stands ? before : next);
            g_array_set_size(kept, kept->len - stands);
        }
        if (stands)
            g_array_append_val(kept, next);
        i = next.last;
    }
}

void ht_fuse(const ht_clue *clues, size_t count, ht_sighting *sightings) {
    g_autofree belief *forward = g_new(belief, count);
    for (size_t i = 0; i < count; i++)
        sightings[i] = HT_LOST;
    for (int round = 0; round < ROUNDS; round++) {
        belief known = IGNORANCE;
        for (size_t i = 0; i < count; i++) {
            take_step(&known, &clues[i], 1);
            take_place(&known, &clues[i], distrust_of(&clues[i], sightings[i]));
            forward[i] = known;
        }
        known = IGNORANCE;
        for (size_t i = count; i-- > 0;) {
            double distrust = distrust_of(&clues[i], sightings[i]);
            sightings[i] = sighting_from(forward[i], known, clues[i].time_seconds);
            take_place(&known, &clues[i], distrust);
            take_step(&known, &clues[i], -1);
        }
    }
    erase_jumps(clues, count, sightings);
}
