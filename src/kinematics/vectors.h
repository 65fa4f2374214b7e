/* Points and directions, for the files that measure a path. */
#ifndef HT_KINEMATICS_VECTORS_H
#define HT_KINEMATICS_VECTORS_H

#include "filters/motion.h"

/* z is 0 in two dimensions. */
typedef struct {
    double x, y, z;
} vector;

static inline vector point_at(const ht_motion *motion, size_t index) {
    return (vector){motion->position[0][index], motion->position[1][index],
                    motion->axes > 2 ? motion->position[2][index] : 0};
}

static inline vector between(vector from, vector to) {
    return (vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static inline double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double cross_length(vector a, vector b) {
    vector cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return sqrt(dot(cross, cross));
}

static inline double degrees_between(vector a, vector b) {
    if (dot(a, a) == 0 || dot(b, b) == 0)
        return NAN;
    return atan2(cross_length(a, b), dot(a, b)) * (180 / G_PI);
}

#endif
