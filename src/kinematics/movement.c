#include "kinematics/movement.h"

ht_movement *ht_movement_measure(const ht_series *series, const ht_trial_events *events,
                                 const ht_smooth_settings *smoothing,
                                 const ht_segment_settings *segmenting, ht_error *error) {
    g_autoptr(ht_movement) movement = g_new0(ht_movement, 1);
    movement->motion = ht_smooth(series, smoothing);
    if (!ht_smooth_check_rate(smoothing, movement->motion, error) ||
        !ht_segment_find(movement->motion, events, segmenting, &movement->segment, error))
        return NULL;
    double stimulus_seconds = isnan(events->stimulus_seconds) && !events->is_excerpt
                                  ? movement->motion->time_seconds[0]
                                  : events->stimulus_seconds;
    ht_features_compute(movement->motion, &movement->segment, stimulus_seconds, movement->features);
    for (size_t i = HT_FEATURE_COUNT; i < HT_MAX_FEATURES; i++)
        movement->features[i] = NAN;
    return g_steal_pointer(&movement);
}

void ht_movement_free(ht_movement *movement) {
    if (!movement)
        return;
    ht_motion_free(movement->motion);
    g_free(movement);
}
