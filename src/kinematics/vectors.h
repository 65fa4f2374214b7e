/* Points and directions, for the files that measure a path: geometry/algebra.h, by value. */
#ifndef HT_KINEMATICS_VECTORS_H
#define HT_KINEMATICS_VECTORS_H

#include "filters/motion.h"
#include "geometry/algebra.h"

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
    return ht_dot3((double[]){a.x, a.y, a.z}, (double[]){b.x, b.y, b.z});
}

static inline vector vector_of(const double parts[HT_MAX_AXES]) {
    return (vector){parts[0], parts[1], parts[2]};
}

static inline void vector_store(double parts[HT_MAX_AXES], vector value) {
    parts[0] = value.x;
    parts[1] = value.y;
    parts[2] = value.z;
}

static inline vector scaled(vector a, double factor) {
    return (vector){factor * a.x, factor * a.y, factor * a.z};
}

static inline vector moved(vector from, vector way, double times) {
    return (vector){from.x + times * way.x, from.y + times * way.y, from.z + times * way.z};
}

static inline double length(vector a) {
    return sqrt(dot(a, a));
}

/* Of length 1, unless it has none. */
static inline vector direction(vector a) {
    return dot(a, a) > 0 ? scaled(a, 1 / length(a)) : a;
}

static inline vector cross(vector a, vector b) {
    double parts[3] = {a.x, a.y, a.z};
    ht_cross3(parts, (double[]){b.x, b.y, b.z}, parts);
    return vector_of(parts);
}

static inline double cross_length(vector a, vector b) {
    return length(cross(a, b));
}

static inline double degrees_between(vector a, vector b) {
    if (dot(a, a) == 0 || dot(b, b) == 0)
        return NAN;
    return atan2(cross_length(a, b), dot(a, b)) * (180 / G_PI);
}

#endif
