/* An arm and a pointing hand, seen from the side. */
#ifndef HT_SIMULATE_HAND_H
#define HT_SIMULATE_HAND_H

#include "simulate/reach.h"
#include "simulate/shape.h"

/* One participant's. Lengths are in units. */
typedef struct {
    double unit_px;
    float finger_radius, finger_length, palm_radius, palm_length, forearm_length;
    double bend_degrees; /* of the finger's middle joint */
    ht_sim_surface skin, sleeve;
    float nail_gain;  /* the nail's brightness over the skin's */
    float wall_level; /* of the wall that this skin stands out from */
} ht_sim_hand;

ht_sim_hand ht_sim_hand_draw(const ht_sim_design *design, int participant);

/* The pose's tip is the centre of the half circle that ends the index finger. */
void ht_sim_hand_add(ht_sim_shapes *shapes, const ht_sim_hand *hand, ht_sim_pose pose);

#endif
