/* Two minimum-jerk submovements: a primary one along a parabola, and a straight approach to the
 * screen. A target that appears in front draws the primary one's end to its own depth and delays
 * the approach, which is a hesitation there. The touch slides down as the target comes forward.
 * The disparity enters only through `effect`, and no draw depends on it. */
#include "simulate/touch.h"

#include "simulate/design.h"

static const double delay_seconds_per_metre = 0.5, approach_seconds_per_metre = 1.2;
static const double slide_per_disparity = 0.5;

static void draw_viewer(ht_sim_touch *touch, ht_sim_variation *source) {
    touch->viewing.eye_separation = round(ht_sim_vary(source, 58, 68, 0)) / 1000;
    touch->viewing.eye[2] = round(ht_sim_vary(source, 58, 66, 0)) / 100;
    touch->finger_radius = ht_sim_vary(source, 0.0065, 0.0085, 0);
    touch->pitch = ht_sim_vary(source, -2, 10, 2);
    touch->pitch_change = ht_sim_vary(source, 8, 16, 2);
    touch->yaw = ht_sim_vary(source, 0, 10, 2);
    touch->yaw_change = ht_sim_vary(source, -6, 6, 2);
}

static void draw_path(ht_sim_touch *touch, ht_sim_variation *source, double pull, double slide) {
    const vector none = {0};
    touch->start = ht_sim_vary_place(source, (vector){0.02, -0.05, 0.25 + touch->finger_radius},
                                     (vector){0.008, 0.004, 0.003}, (vector){0.003, 0.002, 0.002});
    vector target =
        ht_sim_vary_place(source, (vector){0, 0.02, 0}, none, (vector){0.018, 0.014, 0});
    touch->target = (vector){round(1000 * target.x) / 1000, round(1000 * target.y) / 1000, 0};
    touch->touch = ht_sim_vary_place(source, moved(touch->target, (vector){0, slide, 0}, 1),
                                     (vector){0.0015, 0.0015, 0}, (vector){0.002, 0.002, 0});
    touch->touch.z = touch->finger_radius;
    touch->bow = ht_sim_vary_place(source, (vector){0, 0.02, 0}, (vector){0.008, 0.007, 0},
                                   (vector){0.003, 0.003, 0});
    touch->approach =
        ht_sim_vary_place(source, (vector){0, 0, -0.014}, (vector){0.001, 0.001, 0.003},
                          (vector){0.002, 0.002, 0.002});
    touch->approach.z = fmin(touch->approach.z, touch->finger_radius - pull);
}

static void draw_times(ht_sim_touch *touch, ht_sim_variation *source, double pull) {
    touch->stimulus_time = round(ht_random_uniform(&source->scatter, 30, 70)) / 1000;
    touch->onset_time = touch->stimulus_time + ht_sim_vary(source, 0.19, 0.24, 0.015);
    touch->primary_duration = ht_sim_vary(source, 0.38, 0.48, 0.02);
    touch->approach_time = touch->onset_time + touch->primary_duration -
                           ht_sim_vary(source, 0.11, 0.13, 0.008) + pull * delay_seconds_per_metre;
    touch->approach_duration =
        ht_sim_vary(source, 0.16, 0.19, 0.008) + pull * approach_seconds_per_metre;
    touch->end_time = touch->approach_time + touch->approach_duration + 0.15;
    touch->top_offset = ht_random_uniform(&source->scatter, -0.25, 0.08);
}

ht_sim_touch ht_sim_touch_draw(int seed, ht_sim_trial_id id, double disparity, double effect) {
    ht_sim_variation source = ht_sim_variation_of(seed, id, HT_DRAW_REACH);
    ht_sim_touch touch = {.id = id, .viewing.disparity = disparity};
    draw_viewer(&touch, &source);
    double pull = effect * fmax(0, ht_apparent_depth(&touch.viewing));
    draw_path(&touch, &source, pull, effect * slide_per_disparity * disparity);
    draw_times(&touch, &source, pull);
    return touch;
}

ht_sim_touch_pose ht_sim_touch_pose_at(const ht_sim_touch *touch, double seconds) {
    double primary = ht_sim_minimum_jerk(seconds - touch->onset_time, touch->primary_duration);
    double closing = ht_sim_minimum_jerk(seconds - touch->approach_time, touch->approach_duration);
    vector chord = between(touch->start, moved(touch->touch, touch->approach, -1));
    vector tip = moved(touch->start, chord, primary);
    tip = moved(moved(tip, touch->bow, 4 * primary * (1 - primary)), touch->approach, closing);
    double yaw = touch->yaw + primary * touch->yaw_change;
    double pitch = touch->pitch + primary * touch->pitch_change;
    return (ht_sim_touch_pose){tip, ht_sim_turn_of(yaw, pitch, 0),
                               ht_sim_turn_of(8 + 0.5 * yaw, 8 + 0.5 * pitch, 0)};
}
