/* What stands in front of the camera during one trial, and how it is lit. */
#ifndef HT_SIMULATE_SCENE_H
#define HT_SIMULATE_SCENE_H

#include "simulate/hand.h"
#include "simulate/trial.h"

typedef struct {
    const ht_trial *trial;
    ht_hand hand;
    ht_shapes room; /* stands still, behind the hands */
    ht_shape post;
    struct {
        ht_pose meeting; /* its pose when it is nearest to the true fingertip */
        double meeting_seconds, pace_seconds;
        ht_place sweep;
    } second_hand;
    struct {
        ht_place offset;
        double penumbra_px;
        float light; /* share of it that is left */
    } shadow;
    struct {
        double depth, hertz, phase;
    } flicker;
} ht_scene;

void ht_scene_draw(ht_scene *scene, const ht_trial *trial);

/* Replaces both lists. A shadow's level is the share of the light that reaches the room there. */
void ht_scene_at(const ht_scene *scene, double seconds, ht_shapes *shadows, ht_shapes *figures);

/* The brightness of the lamps, about 1. */
double ht_scene_light(const ht_scene *scene, double seconds);

#endif
