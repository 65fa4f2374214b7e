/* The three steps of the clustering, and the geometry that they share. */
#ifndef HT_SUBPATHS_STEPS_H
#define HT_SUBPATHS_STEPS_H

#include "subpaths/subpaths.h"

#include <math.h>

/* Appends the legs of path number `index`. Bends smaller than about `detail` are ignored. */
void ht_partition_path(const ht_path *path, size_t index, double detail, GArray *legs);

/* Gives each leg the index of some leg of its cluster, or HT_NO_CLUSTER. Fills in the
 * radius and the least number of paths where `chosen` leaves them open. */
void ht_group_legs(GArray *legs, size_t path_count, double extent, ht_subpath_settings *chosen);

/* The mean of `members` (ht_leg pointers) wherever `least` of them run side by side, at steps
 * of `spacing` or more. */
GArray *ht_sweep_legs(const GPtrArray *members, int least, double spacing);

static inline ht_spot ht_spot_add(ht_spot base, double times, ht_spot step) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        base.at[axis] += times * step.at[axis];
    return base;
}

static inline ht_spot ht_spot_step(ht_spot from, ht_spot to) {
    return ht_spot_add(to, -1, from);
}

static inline double ht_spot_dot(ht_spot a, ht_spot b) {
    return a.at[0] * b.at[0] + a.at[1] * b.at[1] + a.at[2] * b.at[2];
}

static inline double ht_spot_length(ht_spot step) {
    return sqrt(ht_spot_dot(step, step));
}

/* Of length 1, or 0. */
static inline ht_spot ht_spot_direction(ht_spot step) {
    double length = ht_spot_length(step);
    return ht_spot_add((ht_spot){0}, length > 0 ? 1 / length : 0, step);
}

#endif
