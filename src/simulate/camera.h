/* Where the camera puts the scene in the picture: mirrored or not, and perhaps shaking. */
#ifndef HT_SIMULATE_CAMERA_H
#define HT_SIMULATE_CAMERA_H

#include "simulate/design.h"

enum {
    HT_SHAKE_WAVES = 6
};

typedef struct {
    ht_sim_place centre;
    bool mirrored;
    struct {
        ht_sim_place shift;
        double roll_degrees, hertz, phase;
    } shake[HT_SHAKE_WAVES];
    int shake_count;
} ht_sim_camera;

/* Mirrors left and right if need be, then turns and scales, then shifts. */
typedef struct {
    bool mirrored;
    ht_sim_place turn, shift;
} ht_sim_view;

ht_sim_camera ht_sim_camera_draw(const ht_sim_design *design, ht_sim_trial_id id);
ht_sim_view ht_sim_camera_view(const ht_sim_camera *camera, double seconds);

static inline ht_sim_place ht_sim_view_direction(const ht_sim_view *view, ht_sim_place direction) {
    return view->turn * (view->mirrored ? -conj(direction) : direction);
}

static inline ht_sim_place ht_sim_view_place(const ht_sim_view *view, ht_sim_place place) {
    return ht_sim_view_direction(view, place) + view->shift;
}

#endif
