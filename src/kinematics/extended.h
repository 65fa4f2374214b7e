/* The features that the extended set adds. docs/features.md defines them. */
#ifndef HT_KINEMATICS_EXTENDED_H
#define HT_KINEMATICS_EXTENDED_H

#include "kinematics/movement.h"
#include "kinematics/submovements.h"

/* Where a movement is aimed. Errors are measured along the axes that both it and the motion have.
 * All zeros stands for no target. */
typedef struct {
    bool has_axis[HT_MAX_AXES];
    double place[HT_MAX_AXES]; /* NaN where this trial does not say */
} ht_target;

/* Fills the features after the 40. Those of `submovements` are NaN if it is NULL. */
void ht_movement_extend(ht_movement *movement, const ht_submovements *submovements,
                        const ht_target *target);

#endif
