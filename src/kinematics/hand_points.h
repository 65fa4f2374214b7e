/* The points of a hand that features are made of, and the joints of a table that stand for each. */
#ifndef HT_KINEMATICS_HAND_POINTS_H
#define HT_KINEMATICS_HAND_POINTS_H

#include "datasets/skeleton.h"
#include "kinematics/vectors.h"

enum {
    HT_FINGERS = 5, /* from the thumb on */
    HT_MAX_HANDS = 2,
    HT_MAX_POINT_PARTS = 8,
};

typedef enum {
    HT_POINT_HAND, /* what reaches: the palm if there is one */
    HT_POINT_PALM,
    HT_POINT_ROOT,                             /* the wrist, or else what reaches */
    HT_POINT_TIP,                              /* and one more for each finger */
    HT_POINT_BASE = HT_POINT_TIP + HT_FINGERS, /* the proximal phalanx; likewise */
    HT_HAND_POINTS = HT_POINT_BASE + HT_FINGERS,
} ht_hand_point;

typedef struct {
    vector points[HT_HAND_POINTS];
} ht_hand_pose;

/* A weighted mean of joints of a skeleton; of none if it lacks the point. */
typedef struct {
    int count, joints[HT_MAX_POINT_PARTS];
    double weights[HT_MAX_POINT_PARTS];
} ht_point_recipe;

typedef struct {
    const char *prefix; /* of its joints: right_, left_ or nothing */
    ht_point_recipe recipes[HT_HAND_POINTS];
    int oriented_index; /* a joint of the index finger that has a quaternion, or -1 */
} ht_hand_layout;

extern const char *const HT_FINGER_NAMES[HT_FINGERS];

/* The hands of `side` (left, right, both, or NULL for those that are there), the right one first.
 * Gives their number, which is at least 1, though a hand may lack every point. */
int ht_hands_find(const ht_skeleton *skeleton, const char *side,
                  ht_hand_layout hands[HT_MAX_HANDS]);

/* A bit for each point that the hand has. */
unsigned ht_hand_points_found(const ht_hand_layout *hand);

const char *ht_hand_point_name(ht_hand_point point);

/* Appends the joints that would give the points whose bits are set. */
void ht_hand_points_describe(const ht_hand_layout *hand, unsigned points, GString *text);

/* `joints` holds three numbers for each joint. */
static inline vector ht_point_make(const ht_point_recipe *recipe, const double *joints) {
    vector sum = {0};
    for (int part = 0; part < recipe->count; part++)
        sum = moved(sum, vector_of(joints + (size_t)recipe->joints[part] * HT_MAX_AXES),
                    recipe->weights[part]);
    return sum;
}

/* The same on one axis, from a row of samples. */
static inline double ht_point_coordinate(const ht_point_recipe *recipe, const ht_joint_sample *row,
                                         int axis) {
    double sum = 0;
    for (int part = 0; part < recipe->count; part++)
        sum += recipe->weights[part] * row[recipe->joints[part]].position[axis];
    return sum;
}

#endif
