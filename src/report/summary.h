/* What the report keeps of one trial's movement: about a kilobyte, however long the trial. */
#ifndef HT_REPORT_SUMMARY_H
#define HT_REPORT_SUMMARY_H

#include "filters/attenuation.h"
#include "kinematics/segment.h"

enum {
    HT_CURVE_POINTS = 65
};

/* All zeros stands for no movement. The curves are taken at equal steps of time from the movement's
 * first sample to its last. */
typedef struct {
    int axes;
    float position[HT_MAX_AXES][HT_CURVE_POINTS];
    float speed[HT_CURVE_POINTS];
    double duration_seconds;
    double step_seconds, trial_seconds;
    double rate_hz;         /* not quite 1 / step_seconds, where the times were rounded */
    ht_peak peak;           /* the caller's to fill, from ht_attenuation_peak */
    ht_shortfall shortfall; /* likewise, from ht_shortfall_of */
    size_t given_ends;      /* the caller's too: how many of onset and offset the user gave */
    size_t sample_count, bridged_count, spike_count; /* within the movement */
} ht_movement_summary;

ht_movement_summary ht_movement_summarise(const ht_motion *motion, const ht_segment *segment);

#endif
