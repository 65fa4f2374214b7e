#include "trackers/course.h"

#include <math.h>

/* A hand keeps its velocity for about this long; beyond it, a straight line misleads. */
static const double COAST_SECONDS = 0.05;
/* At high frame rates single steps are mostly noise, so velocity is averaged over this time. */
static const double AVERAGING_SECONDS = 0.006;

ht_pose ht_course_predict(const ht_course *course, double time_seconds) {
    double coast = CLAMP(time_seconds - course->time_seconds, -COAST_SECONDS, COAST_SECONDS);
    ht_pose pose = course->pose;
    pose.x += course->velocity_x * coast;
    pose.y += course->velocity_y * coast;
    return pose;
}

void ht_course_update(ht_course *course, ht_pose pose, double time_seconds) {
    double elapsed = time_seconds - course->time_seconds;
    if (elapsed != 0) {
        double share = course->has_velocity ? MIN(1, fabs(elapsed) / AVERAGING_SECONDS) : 1;
        course->has_velocity = true;
        course->velocity_x += share * ((pose.x - course->pose.x) / elapsed - course->velocity_x);
        course->velocity_y += share * ((pose.y - course->pose.y) / elapsed - course->velocity_y);
    }
    course->pose = pose;
    course->time_seconds = time_seconds;
}
