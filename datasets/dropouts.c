/* A run of positions at the origin is a dropout if the point leaps there and back: by a good part
 * of all its way from the origin, and by far more than its steps on either side. */
#include "datasets/dropouts.h"

#include <math.h>
#include <stdbool.h>

static const double LEAST_SHARE = 0.15, LEAST_STEPS = 3;

enum {
    STEPS_BESIDE = 3
};

static double *coordinate(const ht_strided_path *path, int axis, size_t index) {
    return path->first[axis] + index * path->stride;
}

static bool is_origin(const ht_strided_path *path, size_t index) {
    for (int axis = 0; axis < path->axes; axis++)
        if (*coordinate(path, axis, index) != 0)
            return false;
    return true;
}

static bool is_elsewhere(const ht_strided_path *path, size_t index) {
    return index < path->count && !isnan(*coordinate(path, 0, index)) && !is_origin(path, index);
}

static double distance(const ht_strided_path *path, size_t from, size_t to) {
    double squares = 0;
    for (int axis = 0; axis < path->axes; axis++)
        squares += pow(*coordinate(path, axis, to) - *coordinate(path, axis, from), 2);
    return sqrt(squares);
}

/* `beside` is the nearest other position, and may be past either end; `onward` leads further off.
 */
static bool leaps(const ht_strided_path *path, size_t origin, size_t beside, ptrdiff_t onward,
                  double farthest) {
    if (beside >= path->count)
        return true;
    double leap = distance(path, origin, beside), longest = 0;
    for (int step = 0; step < STEPS_BESIDE && is_elsewhere(path, beside + onward); step++) {
        longest = fmax(longest, distance(path, beside, beside + onward));
        beside += onward;
    }
    return leap > fmax(LEAST_SHARE * farthest, LEAST_STEPS * longest);
}

static double farthest_from(const ht_strided_path *path, size_t origin) {
    double farthest = 0;
    for (size_t i = 0; i < path->count; i++)
        farthest = fmax(farthest, distance(path, origin, i));
    return farthest;
}

void ht_dropouts_blank(const ht_strided_path *path) {
    double farthest = NAN;
    for (size_t origin = 0; origin < path->count; origin++) {
        if (!is_origin(path, origin))
            continue;
        farthest = isnan(farthest) ? farthest_from(path, origin) : farthest;
        size_t first = origin, end = origin;
        while (first > 0 && !is_elsewhere(path, first - 1))
            first--;
        while (end < path->count && !is_elsewhere(path, end))
            end++;
        if (farthest > 0 && leaps(path, origin, first - 1, -1, farthest) &&
            leaps(path, origin, end, 1, farthest))
            for (size_t i = first; i < end; i++)
                for (int axis = 0; axis < path->axes; axis++)
                    *coordinate(path, axis, i) = NAN;
        origin = end;
    }
}
