#include "filters/motion.h"

#include "core/memory.h"

/* One block, which the allocator keeps for the next trial; many large ones would go back to the
 * system each time, and cost more in page faults than the filtering does. */
ht_motion *ht_motion_new(size_t count, int axes) {
    size_t columns = 3 + 2 * (size_t)axes;
    double *numbers =
        ht_array_resize(NULL, count + 1, columns * sizeof(double) + sizeof(ht_sample_status));
    ht_motion *motion = g_new(ht_motion, 1);
    *motion = (ht_motion){count,
                          axes,
                          numbers,
                          .speed = numbers + count,
                          .acceleration = numbers + 2 * count,
                          .status = (ht_sample_status *)(numbers + columns * count),
                          .added = g_new0(bool, count)};
    for (int axis = 0; axis < axes; axis++) {
        motion->position[axis] = numbers + (3 + 2 * axis) * count;
        motion->velocity[axis] = motion->position[axis] + count;
    }
    return motion;
}

void ht_motion_free(ht_motion *motion) {
    if (!motion)
        return;
    g_free(motion->time_seconds);
    g_free(motion->added);
    g_free(motion);
}

/* When the speed has fallen to `level`, going from `index` towards `limit`, or else is last seen.
 */
static double time_of_fall(const ht_motion *motion, size_t index, size_t limit, double level) {
    const double *time = motion->time_seconds, *speed = motion->speed;
    while (index != limit) {
        size_t next = index < limit ? index + 1 : index - 1;
        if (isnan(speed[next]))
            break;
        if (speed[next] <= level)
            return time[index] + (time[next] - time[index]) * (speed[index] - level) /
                                     (speed[index] - speed[next]);
        index = next;
    }
    return time[index];
}

ht_peak ht_motion_peak_within(const ht_motion *motion, double from_seconds, double to_seconds) {
    double speed = 0;
    size_t peak = 0;
    for (size_t i = 0; i < motion->count && motion->time_seconds[i] <= to_seconds; i++)
        if (motion->speed[i] > speed && motion->time_seconds[i] >= from_seconds) {
            speed = motion->speed[i];
            peak = i;
        }
    if (speed == 0)
        return (ht_peak){NAN, NAN, NAN};
    return (ht_peak){speed,
                     time_of_fall(motion, peak, motion->count - 1, speed / 2) -
                         time_of_fall(motion, peak, 0, speed / 2),
                     motion->time_seconds[peak] - motion->time_seconds[0]};
}
