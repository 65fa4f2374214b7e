/* A movement as a sum of overlapping pieces, and its primary and corrective phases.
 * docs/submovements.md describes the method. */
#ifndef HT_KINEMATICS_SUBMOVEMENTS_H
#define HT_KINEMATICS_SUBMOVEMENTS_H

#include "kinematics/piece.h"
#include "kinematics/segment.h"

enum {
    HT_MOST_SUBMOVEMENTS = 16
};

typedef enum {
    HT_ROLE_EARLY,      /* peaks before the primary one */
    HT_ROLE_PRIMARY,    /* goes farthest */
    HT_ROLE_MERGED,     /* peaks later, but only shapes another, or is cut off by the offset */
    HT_ROLE_CORRECTIVE, /* takes the lead from the primary one, as an event of its own */
    HT_ROLES
} ht_role;

extern const char *const HT_ROLE_NAMES[HT_ROLES];

typedef struct {
    ht_piece piece;
    ht_role role;
    double peak_seconds, peak_speed;
    double distance_to_end; /* from where the hand is as the piece starts */
} ht_submovement;

/* Times are on the samples' clock. */
typedef struct {
    int count, corrective_count;
    double first_seconds, last_seconds; /* of the movement's samples */
    double primary_end_seconds;         /* when a correction takes the lead, or else the offset */
    double primary_distance,
        primary_distance_to_end; /* from the hand then to the path's two ends */
    double fit_error;      /* root mean square distance between the measured and the fitted path */
    ht_submovement each[]; /* in the order of their peaks */
} ht_submovements;

/* `motion` was made from `series`. NULL for a movement with too few samples, too many pieces or
 * over 15 s. Runs on the calling thread. The caller frees the result with g_free. */
ht_submovements *ht_submovements_find(const ht_series *series, const ht_motion *motion,
                                      const ht_segment *segment);

#endif
