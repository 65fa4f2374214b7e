#include "filters/motion.h"

ht_motion *ht_motion_new(size_t count, int axes) {
    ht_motion *motion = g_new0(ht_motion, 1);
    motion->count = count;
    motion->axes = axes;
    motion->time_seconds = g_new(double, count);
    for (int axis = 0; axis < axes; axis++) {
        motion->position[axis] = g_new(double, count);
        motion->velocity[axis] = g_new(double, count);
    }
    motion->speed = g_new(double, count);
    motion->acceleration = g_new(double, count);
    motion->status = g_new(ht_sample_status, count);
    motion->added = g_new0(bool, count);
    return motion;
}

void ht_motion_free(ht_motion *motion) {
    if (!motion)
        return;
    g_free(motion->time_seconds);
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        g_free(motion->position[axis]);
        g_free(motion->velocity[axis]);
    }
    g_free(motion->speed);
    g_free(motion->acceleration);
    g_free(motion->status);
    g_free(motion->added);
    g_free(motion);
}
