/* Shake is a sum of sine waves from 1 to 14 Hz, the faster ones weaker, as from a held camera. */
#include "simulate/camera.h"

ht_sim_camera ht_sim_camera_draw(const ht_sim_design *design, ht_sim_trial_id id) {
    ht_random study = ht_sim_design_stream(design, (ht_sim_trial_id){0}, HT_DRAW_CAMERA);
    ht_sim_camera camera = {
        .centre = ht_sim_design_place(design, 0.5, 0.5) - (0.5 + 0.5 * I),
        .mirrored = ht_random_below(&study, 2),
        .shake_count = design->hazards.shake ? HT_SHAKE_WAVES : 0,
    };
    ht_random random = ht_sim_design_stream(design, id, HT_DRAW_CAMERA);
    for (int i = 0; i < camera.shake_count; i++) {
        double strength = 1.0 / (1 + i);
        double shift_px =
            ht_random_uniform(&random, 3, 7) * strength * ht_sim_design_unit_px(design);
        camera.shake[i].shift = shift_px * ht_sim_turn_degrees(ht_random_uniform(&random, 0, 360));
        camera.shake[i].roll_degrees = ht_random_uniform(&random, -0.3, 0.3) * strength;
        camera.shake[i].hertz = ht_random_uniform(&random, 1, 4) + 2 * i;
        camera.shake[i].phase = ht_random_uniform(&random, 0, 2 * M_PI);
    }
    return camera;
}

ht_sim_view ht_sim_camera_view(const ht_sim_camera *camera, double seconds) {
    ht_sim_place shift = 0;
    double roll_degrees = 0;
    for (int i = 0; i < camera->shake_count; i++) {
        double swing = sin(2 * M_PI * camera->shake[i].hertz * seconds + camera->shake[i].phase);
        shift += swing * camera->shake[i].shift;
        roll_degrees += swing * camera->shake[i].roll_degrees;
    }
    ht_sim_view view = {.mirrored = camera->mirrored, .turn = ht_sim_turn_degrees(roll_degrees)};
    view.shift = camera->centre + shift - ht_sim_view_direction(&view, camera->centre);
    return view;
}
