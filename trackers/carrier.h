/* Carries one joint from frame to frame between the landmark network's looks at it. */
#ifndef HT_TRACKERS_CARRIER_H
#define HT_TRACKERS_CARRIER_H

#include "trackers/fusion.h"
#include "trackers/pursuit.h"

typedef struct {
    guint at; /* the clue */
    ht_pose pose;
} ht_carrier_mark;

typedef struct {
    GArray *clues;     /* an ht_clue for each frame so far */
    ht_senses *senses; /* NULL until the first place; they outlast a loss */
    bool is_carrying;
    ht_pursuit onward, back;
    ht_carrier_mark convinced; /* the last convincing step */
    ht_carrier_mark anchored;  /* the last place that agreed with the steps */
    ht_carrier_mark left;   /* where the track before the present one ends; NaN if there is none */
    guint back_at, back_to; /* the clues that `back` is at and is to reach */
    bool is_confirmed;      /* by a second place */
    bool is_contradicted;
    double contradicted_seconds; /* since when */
    double drift_variance;       /* since the last place */
} ht_carrier;

void ht_carrier_init(ht_carrier *carrier);
void ht_carrier_clear(ht_carrier *carrier);

/* Adds the frame's clue. */
void ht_carrier_step(ht_carrier *carrier, const ht_frame *frame);

/* Adds a place to the last clue, unless it knows better: the centre of `start`'s target. If the
 * joint was lost or is clearly elsewhere, starts again from there, and wants to go back as far as
 * the clue `earliest`.
 */
void ht_carrier_anchor(ht_carrier *carrier, const ht_tracker_start *start, double variance,
                       guint earliest);

/* If it still wants to go back to the clue `index`, measures that step in its frame,
 * which is NULL if it cannot be read. */
void ht_carrier_step_back(ht_carrier *carrier, const ht_frame *frame, guint index);

static inline bool ht_carrier_goes_back(const ht_carrier *carrier) {
    return carrier->back_at > carrier->back_to;
}

static inline ht_clue *ht_carrier_clue(const ht_carrier *carrier, guint index) {
    return &g_array_index(carrier->clues, ht_clue, index);
}

#endif
