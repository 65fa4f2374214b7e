#include "kinematics/displacements.h"

ht_matrix *ht_displacements_of(const ht_motion *motion, const ht_segment *segment) {
    const double *times = motion->time_seconds, step_seconds = HT_DISPLACEMENT_MS / 1000.0;
    double start = times[segment->first], span = times[segment->last] - start;
    if (!(span <= HT_MOST_SEQUENCE_SECONDS))
        return NULL;
    size_t count = (size_t)(span / step_seconds + 1e-3), before = segment->first, known = 0;
    ht_matrix *steps = ht_matrix_new(count, motion->axes);
    double previous[HT_MAX_AXES] = {NAN, NAN, NAN};
    for (size_t point = 0; count > 0 && point <= count; point++) {
        double elapsed = (double)point * step_seconds, sum = 0;
        while (before + 1 < segment->last && times[before + 1] - start < elapsed)
            before++;
        double gap = times[before + 1] - times[before];
        double share = gap > 0 ? (elapsed - (times[before] - start)) / gap : 0;
        for (int axis = 0; axis < motion->axes; axis++) {
            const double *position = motion->position[axis] + before;
            double place = position[0] + share * (position[1] - position[0]);
            sum += HT_AT(steps, known, axis) = place - previous[axis];
            previous[axis] = place;
        }
        known += isfinite(sum) != 0;
    }
    steps->rows = known;
    return steps;
}
