#include "report/summary.h"

static float between(const double *values, size_t before, double share) {
    return (float)(values[before] + share * (values[before + 1] - values[before]));
}

/* Rounded to milliseconds, the steps of 240 Hz are mostly 4 and now and then 5. */
static double rate_hz(const ht_motion *motion) {
    double usual = motion->step_seconds, slack = MIN(0.00101, usual / 1.99), seconds = 0, steps = 0;
    for (size_t i = 1; i < motion->count; i++) {
        double step = motion->time_seconds[i] - motion->time_seconds[i - 1];
        if (fabs(step - usual) <= slack) {
            seconds += step;
            steps++;
        }
    }
    return seconds > 0 && fabs(steps * usual / seconds - 1) > 0.002 ? steps / seconds : 1 / usual;
}

ht_movement_summary ht_movement_summarise(const ht_motion *motion, const ht_segment *segment) {
    ht_movement_summary summary = {
        .axes = motion->axes,
        .duration_seconds = segment->offset_seconds - segment->onset_seconds,
        .step_seconds = motion->step_seconds,
        .rate_hz = rate_hz(motion),
        .trial_seconds = motion->time_seconds[motion->count - 1] - motion->time_seconds[0],
        .sample_count = segment->last - segment->first + 1,
    };
    for (size_t i = segment->first; i <= segment->last; i++) {
        summary.bridged_count += motion->status[i] == HT_SAMPLE_BRIDGED;
        summary.spike_count += motion->status[i] == HT_SAMPLE_SPIKE;
    }
    double span = motion->time_seconds[segment->last] - motion->time_seconds[segment->first];
    size_t before = segment->first;
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        double share =
            ht_segment_advance(motion, segment, span * point / (HT_CURVE_POINTS - 1), &before);
        for (int axis = 0; axis < motion->axes; axis++)
            summary.position[axis][point] = between(motion->position[axis], before, share);
        summary.speed[point] = between(motion->speed, before, share);
    }
    return summary;
}
