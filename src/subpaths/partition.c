/* Minimum description length, greedily: a leg grows until naming it, and how the path departs
 * from it, takes more bits than naming the path's own steps. A length x costs log2(1 + x / detail)
 * bits, which is never negative and has no unit. The path is first laid out in equal steps, so that
 * neither the sampling rate nor a pause changes the result. */
#include "subpaths/steps.h"

enum {
    MOST_STEPS = 1000
};

/* A corner must save this much. Very short legs have no direction to speak of, and would chain
 * unlike clusters together. */
static const double CORNER_BITS = 3;

/* Gives the length of a step in `step`. */
static GArray *equal_steps(const ht_path *path, double detail, double *step) {
    double length = 0;
    for (size_t i = 1; i < path->count; i++)
        length += ht_spot_length(ht_spot_step(path->spots[i - 1], path->spots[i]));
    GArray *spots = g_array_new(FALSE, FALSE, sizeof(ht_spot));
    if (!(length > detail))
        return spots;
    guint steps = (guint)fmin(round(length / detail), MOST_STEPS);
    *step = length / steps;
    double passed = 0;
    for (size_t i = 1; i < path->count; i++) {
        ht_spot leg = ht_spot_step(path->spots[i - 1], path->spots[i]);
        double leg_length = ht_spot_length(leg);
        while (spots->len < steps && spots->len * *step < passed + leg_length) {
            ht_spot spot =
                ht_spot_add(path->spots[i - 1], (spots->len * *step - passed) / leg_length, leg);
            g_array_append_val(spots, spot);
        }
        passed += leg_length;
    }
    return g_array_append_val(spots, path->spots[path->count - 1]);
}

static ht_spot across(ht_spot step, ht_spot direction) {
    return ht_spot_add(step, -ht_spot_dot(step, direction), direction);
}

/* For one leg from the first of `spots` to the last, with the perpendicular and the angle
 * distance of each step from it. */
static double leg_bits(const ht_spot *spots, size_t steps, double detail) {
    ht_spot whole = ht_spot_step(spots[0], spots[steps]), direction = ht_spot_direction(whole);
    double bits = log2(1 + ht_spot_length(whole) / detail), before = 0;
    for (size_t i = 1; i <= steps; i++) {
        ht_spot step = ht_spot_step(spots[i - 1], spots[i]);
        double off = ht_spot_length(across(ht_spot_step(spots[0], spots[i]), direction));
        double perpendicular =
            off + before > 0 ? (off * off + before * before) / (off + before) : 0;
        double angle =
            ht_spot_length(ht_spot_dot(step, direction) > 0 ? across(step, direction) : step);
        bits += log2((1 + perpendicular / detail) * (1 + angle / detail));
        before = off;
    }
    return bits;
}

void ht_partition_path(const ht_path *path, size_t index, double detail, GArray *legs) {
    double step = 0;
    g_autoptr(GArray) even = equal_steps(path, detail, &step);
    const ht_spot *spots = (const ht_spot *)(void *)even->data;
    double step_bits = log2(1 + step / detail);
    for (size_t first = 0, last = 1; last < even->len; first = last++) {
        while (last + 1 < even->len && leg_bits(spots + first, last + 1 - first, detail) <=
                                           step_bits * (double)(last + 1 - first) + CORNER_BITS)
            last++;
        /* Turning straight back is cheap by these bits, so the leg must end at its far end. */
        for (size_t end = last, i = first + 1; i < end; i++)
            if (ht_spot_length(ht_spot_step(spots[first], spots[i])) >
                ht_spot_length(ht_spot_step(spots[first], spots[last])))
                last = i;
        ht_leg leg = {spots[first], spots[last], index, HT_NO_CLUSTER};
        if (ht_spot_length(ht_spot_step(leg.from, leg.to)) > 2.5 * detail)
            g_array_append_val(legs, leg);
    }
}
