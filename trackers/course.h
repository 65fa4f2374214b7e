/* Where a point was last seen and how it was moving, to say where to look next. */
#ifndef HT_TRACKERS_COURSE_H
#define HT_TRACKERS_COURSE_H

#include "trackers/view.h"

typedef struct {
    ht_pose pose;
    double time_seconds;
    double velocity_x, velocity_y; /* pixels a second */
    bool has_velocity;
} ht_course;

/* Works for an earlier time as well as for a later one. */
ht_pose ht_course_predict(const ht_course *course, double time_seconds);
void ht_course_update(ht_course *course, ht_pose pose, double time_seconds);

#endif
