/* What stands in front of the camera during one trial, and how it is lit. */
#ifndef HT_SIMULATE_SCENE_H
#define HT_SIMULATE_SCENE_H

#include "simulate/hand.h"
#include "simulate/trial.h"

typedef struct {
    const ht_sim_trial *trial;
    ht_sim_hand hand;
    ht_sim_shapes room; /* stands still, behind the hands */
    ht_sim_shape post;
    struct {
        ht_sim_pose meeting; /* its pose when it is nearest to the true fingertip */
        double meeting_seconds, pace_seconds;
        ht_sim_place sweep;
    } second_hand;
    struct {
        ht_sim_place offset;
        double penumbra_px;
        float light; /* share of it that is left */
    } shadow;
    struct {
        double depth, hertz, phase;
    } flicker;
} ht_sim_scene;

void ht_sim_scene_draw(ht_sim_scene *scene, const ht_sim_trial *trial);

/* Replaces both lists. A shadow's level is the share of the light that reaches the room there. */
void ht_sim_scene_at(const ht_sim_scene *scene, double seconds, ht_sim_shapes *shadows,
                     ht_sim_shapes *figures);

/* The brightness of the lamps, about 1. */
double ht_sim_scene_light(const ht_sim_scene *scene, double seconds);

#endif
