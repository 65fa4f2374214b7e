#include "pipeline/grasp/reaching_hand.h"

#include "kinematics/hand_points.h"

/* NULL if the hand has no such point. */
static ht_series *series_of(const ht_recording *recording, const ht_skeleton *skeleton,
                            const ht_point_recipe *point) {
    if (point->count == 0)
        return NULL;
    ht_series *series = ht_series_new(recording->series->count, skeleton->axes);
    for (size_t i = 0; i < series->count; i++) {
        const ht_joint_sample *row = recording->joints + i * skeleton->count;
        series->time_seconds[i] = recording->series->time_seconds[i];
        for (int axis = 0; axis < skeleton->axes; axis++)
            series->position[axis][i] = ht_point_coordinate(point, row, axis);
    }
    return series;
}

/* The variance of the point's positions; 0 if it has none. */
static double spread_of(const ht_recording *recording, const ht_skeleton *skeleton,
                        const ht_point_recipe *point) {
    g_autoptr(ht_series) series = series_of(recording, skeleton, point);
    double spread = 0;
    for (int axis = 0; series && axis < series->axes; axis++) {
        double count = 0, sum = 0, squares = 0;
        for (size_t i = 0; i < series->count; i++) {
            double place = series->position[axis][i];
            if (!isnan(place))
                count++, sum += place, squares += place * place;
        }
        spread += count > 0 ? (squares - sum * sum / count) / count : 0;
    }
    return spread;
}

/* Of two hands, the one that moves more makes the reach. */
static ht_hand_layout reaching_hand(const ht_recording *recording, const ht_skeleton *skeleton,
                                    const ht_front_end_settings *settings) {
    ht_hand_layout hands[HT_MAX_HANDS];
    bool is_second = ht_hands_find(skeleton, settings->side, hands) > 1 &&
                     spread_of(recording, skeleton, &hands[1].recipes[HT_POINT_HAND]) >
                         spread_of(recording, skeleton, &hands[0].recipes[HT_POINT_HAND]);
    return hands[is_second];
}

bool ht_reaching_hand_events(const ht_recording *recording, const ht_skeleton *skeleton,
                             const ht_front_end_settings *settings, ht_grasp_events *events,
                             ht_error *error) {
    ht_hand_layout layout = reaching_hand(recording, skeleton, settings);
    const ht_point_recipe *points = layout.recipes;
    g_autoptr(ht_series) hand = series_of(recording, skeleton, &points[HT_POINT_HAND]);
    g_autoptr(ht_series) thumb = series_of(recording, skeleton, &points[HT_POINT_TIP]);
    g_autoptr(ht_series) index = series_of(recording, skeleton, &points[HT_POINT_TIP + 1]);
    return ht_grasp_events_find(&(ht_grasping_hand){hand, thumb, index, settings->bridge_ms},
                                events, error);
}

double ht_reaching_hand_spread(const ht_recording *recording, const ht_skeleton *skeleton,
                               const ht_front_end_settings *settings) {
    ht_hand_layout hand = reaching_hand(recording, skeleton, settings);
    return spread_of(recording, skeleton, &hand.recipes[HT_POINT_HAND]);
}
