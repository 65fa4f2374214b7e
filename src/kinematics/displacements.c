#include "kinematics/displacements.h"

ht_matrix *ht_displacements_of(const ht_motion *motion, const ht_segment *segment) {
    const double *times = motion->time_seconds, step_seconds = HT_DISPLACEMENT_MS / 1000.0;
    double span = times[segment->last] - times[segment->first];
    if (!(span <= HT_MOST_SEQUENCE_SECONDS))
        return NULL;
    size_t count = (size_t)(span / step_seconds + 1e-3), before = segment->first, known = 0;
    ht_matrix *steps = ht_matrix_new(count, motion->axes);
    double previous[HT_MAX_AXES] = {NAN, NAN, NAN};
    for (size_t point = 0; count > 0 && point <= count; point++) {
        double share = ht_segment_advance(motion, segment, (double)point * step_seconds, &before);
        double sum = 0;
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
