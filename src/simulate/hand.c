/* The limbs are chained backward from the fingertip, so the true point is where the drawing starts.
 * The finger is rigid; the palm and forearm follow only part of its turn, so the hand as a whole is
 * not, and a tracker that follows the palm goes astray as it would on a real one. */
#include "simulate/hand.h"

static float draw(ht_random *random, double low, double high) {
    return (float)ht_random_uniform(random, low, high);
}

ht_sim_hand ht_sim_hand_draw(const ht_sim_design *design, int participant) {
    ht_random random =
        ht_sim_design_stream(design, (ht_sim_trial_id){participant, 0}, HT_DRAW_HAND);
    ht_sim_hand hand = {.unit_px = ht_sim_design_unit_px(design)};
    hand.finger_radius = draw(&random, 8.5, 14.5);
    hand.finger_length = draw(&random, 95, 135);
    hand.palm_radius = hand.finger_radius * 1.8F + draw(&random, 19, 25);
    hand.palm_length = draw(&random, 75, 95);
    hand.forearm_length = draw(&random, 270, 330);
    hand.bend_degrees = draw(&random, 2, 16);

    bool darker_than_wall = ht_random_below(&random, 5) < 2;
    hand.skin.level[0] = darker_than_wall ? draw(&random, 65, 110) : draw(&random, 150, 195);
    hand.wall_level = darker_than_wall ? hand.skin.level[0] + draw(&random, 45, 85)
                                       : hand.skin.level[0] * draw(&random, 0.3, 0.52);
    hand.skin.level[1] = draw(&random, -22, -10);
    hand.skin.level[2] = draw(&random, 12, 26);
    hand.skin.relief = draw(&random, 0.15, 0.33);
    hand.skin.texture = draw(&random, 0.025, 0.07) * (float)design->settings.texture;
    hand.skin.grain = draw(&random, 7, 16);
    hand.skin.octaves = hand.skin.texture > 0 ? 2 : 0;
    hand.skin.pattern = (uint32_t)ht_random_bits(&random);
    hand.nail_gain = 1 + draw(&random, 0, 0.1) * (float)design->settings.texture;

    hand.sleeve = (ht_sim_surface){.relief = 0.3F, .texture = 0.1F, .grain = 14, .octaves = 1};
    hand.sleeve.level[0] = draw(&random, 35, 190);
    hand.sleeve.level[1] = draw(&random, -10, 25);
    hand.sleeve.level[2] = draw(&random, -20, 10);
    return hand;
}

static ht_sim_shape limb(ht_sim_place origin, ht_sim_place along, ht_sim_outline outline,
                         ht_sim_surface surface) {
    return (ht_sim_shape){.origin = origin, .along = along, .outline = outline, .surface = surface};
}

static ht_sim_place far_end(const ht_sim_shape *shape) {
    return shape->origin + shape->along * shape->outline.length;
}

/* The thumb and the three fingers that are curled under the palm. */
static void add_fist(ht_sim_shapes *shapes, const ht_sim_hand *hand, const ht_sim_shape *palm) {
    float radius = hand->finger_radius;
    ht_sim_surface skin = hand->skin;
    for (int finger = 2; finger >= 0; finger--) {
        ht_sim_place joint =
            11.0 * finger - hand->palm_radius - 14 + I * radius * (1.35 * finger + 0.3);
        skin.level[0] = hand->skin.level[0] * (0.93F - 0.04F * (float)finger);
        skin.pattern += 16;
        ht_sim_shapes_add(shapes, limb(palm->origin + palm->along * joint,
                                       palm->along * ht_sim_turn_degrees(-12 - 5 * finger),
                                       (ht_sim_outline){40, 0, radius, radius, false}, skin));
    }
    ht_sim_shapes_add(shapes, *palm);
    skin.level[0] = hand->skin.level[0];
    ht_sim_place thumb_tip = hand->palm_radius * (-0.55 + 0.85 * I);
    ht_sim_shapes_add(
        shapes, limb(palm->origin + palm->along * thumb_tip, palm->along * ht_sim_turn_degrees(-17),
                     (ht_sim_outline){hand->palm_length, 0, radius, 1.7F * radius, true}, skin));
}

static void add_arm(ht_sim_shapes *shapes, const ht_sim_hand *hand, const ht_sim_shape *palm,
                    ht_sim_pose pose) {
    double size_px = hand->unit_px * pose.scale;
    float wrist_radius = palm->outline.end_radius, elbow_radius = 1.4F * wrist_radius;
    ht_sim_shape forearm = limb(
        far_end(palm), size_px * ht_sim_turn_degrees(12 + 0.35 * pose.degrees),
        (ht_sim_outline){hand->forearm_length, 0, wrist_radius, elbow_radius, false}, hand->skin);
    forearm.surface.pattern += 128;
    ht_sim_shapes_add(shapes, forearm);
    ht_sim_shapes_add(
        shapes,
        limb(far_end(&forearm), size_px * ht_sim_turn_degrees(35 * pose.progress - 55),
             (ht_sim_outline){420, 0, elbow_radius + 6, elbow_radius + 20, false}, hand->sleeve));
}

void ht_sim_hand_add(ht_sim_shapes *shapes, const ht_sim_hand *hand, ht_sim_pose pose) {
    double size_px = hand->unit_px * pose.scale;
    float radius = hand->finger_radius, half = hand->finger_length / 2;
    ht_sim_shape outer = limb(pose.tip, size_px * ht_sim_turn_degrees(pose.degrees),
                              (ht_sim_outline){half, 0, radius, 1.12F * radius, true}, hand->skin);
    ht_sim_shape inner =
        limb(far_end(&outer), outer.along * ht_sim_turn_degrees(hand->bend_degrees),
             (ht_sim_outline){half, 0, 1.12F * radius, 1.3F * radius, true}, hand->skin);
    inner.surface.pattern += 4;

    ht_sim_place palm_along = size_px * ht_sim_turn_degrees(10 + 0.7 * pose.degrees);
    ht_sim_shape palm = limb(
        far_end(&inner) + palm_along * (6 + I * (hand->palm_radius - 1.3 * radius)), palm_along,
        (ht_sim_outline){hand->palm_length, 0, hand->palm_radius, 0.72F * hand->palm_radius, true},
        hand->skin);
    palm.surface.pattern += 8;

    add_arm(shapes, hand, &palm, pose);
    add_fist(shapes, hand, &palm);
    ht_sim_shapes_add(shapes, inner);
    ht_sim_shapes_add(shapes, outer);
    if (hand->nail_gain > 1) {
        ht_sim_shape nail = outer;
        nail.origin += outer.along * radius * (-0.1 - 0.45 * I);
        nail.outline = (ht_sim_outline){radius, 0, 0.33F * radius, 0.33F * radius, false};
        nail.surface.level[0] *= hand->nail_gain;
        nail.surface.relief = 0.1F;
        ht_sim_shapes_add(shapes, nail);
    }
}
