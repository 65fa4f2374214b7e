/* Where a hand that has reached out starts back. docs/features.md gives the rules in words. */
#ifndef HT_KINEMATICS_TURN_H
#define HT_KINEMATICS_TURN_H

#include "filters/motion.h"

/* The sample at which the return starts, or `last` if there is none. `far` is the sample farthest
 * from `first`, and a hand no faster than `slow_speed` counts as still. */
size_t ht_turn_find(const ht_motion *motion, size_t first, size_t far, size_t last,
                    double slow_speed);

#endif
