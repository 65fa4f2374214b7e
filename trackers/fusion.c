/* A two-filter Kalman smoother (Fraser and Potter 1969) whose motion model is the measured steps.
 * The places then shift the track only slowly, and most where the steps are least sure, so they
 * put no jumps into it. Places that the rest contradicts are weighted down, and it is run again. */
#include "trackers/fusion.h"

/* In standard deviations of a place. */
static const double OUTLIER_SCALE = 2.5, HALF_CONFIDENCE = 2;
/* Steps that no place confirms at their far end are believed for so long. */
static const double UNCONFIRMED_SECONDS = 0.3;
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
}
