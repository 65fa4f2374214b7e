#include "datasets/dropouts.h"

#include <math.h>
#include <stdbool.h>

/* Of the longest step elsewhere. */
static const double LEAST_LEAP = 3;

static double *coordinate(const ht_strided_path *path, int axis, size_t index) {
    return path->first[axis] + index * path->stride;
}

static bool is_origin(const ht_strided_path *path, size_t index) {
    for (int axis = 0; axis < path->axes; axis++)
        if (*coordinate(path, axis, index) != 0)
            return false;
    return true;
}

static double step_length(const ht_strided_path *path, size_t from, size_t to) {
    double squares = 0;
    for (int axis = 0; axis < path->axes; axis++)
        squares += pow(*coordinate(path, axis, to) - *coordinate(path, axis, from), 2);
    return sqrt(squares);
}

/* Whether every step to and from the origin is far longer than any other. */
static bool only_leaps_there(const ht_strided_path *path) {
    double longest_step = 0, shortest_leap = INFINITY;
    for (size_t i = 1, known = 0; i < path->count; i++) {
        if (isnan(*coordinate(path, 0, i)))
            continue;
        if (is_origin(path, known) != is_origin(path, i))
            shortest_leap = fmin(shortest_leap, step_length(path, known, i));
        else if (known + 1 == i)
            longest_step = fmax(longest_step, step_length(path, known, i));
        known = i;
    }
    return longest_step > 0 && shortest_leap > LEAST_LEAP * longest_step;
}

void ht_dropouts_blank(const ht_strided_path *path) {
    size_t first = 0;
    while (first < path->count && !is_origin(path, first))
        first++;
    if (first == path->count || !only_leaps_there(path))
        return;
    for (size_t i = first; i < path->count; i++)
        if (is_origin(path, i))
            for (int axis = 0; axis < path->axes; axis++)
                *coordinate(path, axis, i) = NAN;
}
