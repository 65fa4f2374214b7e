/* Places and turns in three dimensions. As in OpenXR, x is to the right, y up and z backward. */
#ifndef HT_SIMULATE_SPACE_H
#define HT_SIMULATE_SPACE_H

#include "kinematics/vectors.h"
#include "simulate/draws.h"

/* A unit quaternion. */
typedef struct {
    vector axis;
    double w;
} ht_sim_turn;

static inline ht_sim_turn ht_sim_turn_about(vector unit_axis, double degrees) {
    double half = degrees * G_PI / 360;
    return (ht_sim_turn){scaled(unit_axis, sin(half)), cos(half)};
}

/* `inner` first, then `outer`. */
static inline ht_sim_turn ht_sim_turn_join(ht_sim_turn outer, ht_sim_turn inner) {
    vector axis = moved(cross(outer.axis, inner.axis), inner.axis, outer.w);
    return (ht_sim_turn){moved(axis, outer.axis, inner.w),
                         outer.w * inner.w - dot(outer.axis, inner.axis)};
}

static inline vector ht_sim_turned(ht_sim_turn turn, vector point) {
    vector twice = scaled(cross(turn.axis, point), 2);
    return moved(moved(point, twice, turn.w), cross(turn.axis, twice), 1);
}

/* In degrees: to the left, upward, and with the left side rising. */
static inline ht_sim_turn ht_sim_turn_of(double yaw, double pitch, double roll) {
    return ht_sim_turn_join(ht_sim_turn_join(ht_sim_turn_about((vector){0, 1, 0}, yaw),
                                             ht_sim_turn_about((vector){1, 0, 0}, pitch)),
                            ht_sim_turn_about((vector){0, 0, -1}, roll));
}

static inline vector ht_sim_normal_vector(ht_random *random) {
    vector drawn;
    drawn.x = ht_random_normal(random);
    drawn.y = ht_random_normal(random);
    drawn.z = ht_random_normal(random);
    return drawn;
}

/* As ht_sim_vary, with a habit of up to `habit` to either side of `middle`. One statement for each
 * draw: the order within an initialiser is the compiler's choice. */
static inline vector ht_sim_vary_place(ht_sim_variation *source, vector middle, vector habit,
                                       vector scatter) {
    middle.x += ht_sim_vary(source, -habit.x, habit.x, scatter.x);
    middle.y += ht_sim_vary(source, -habit.y, habit.y, scatter.y);
    middle.z += ht_sim_vary(source, -habit.z, habit.z, scatter.z);
    return middle;
}

#endif
