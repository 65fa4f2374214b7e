/* Which of a movement's pieces is the primary one, and which are corrections. */
#ifndef HT_KINEMATICS_ROLES_H
#define HT_KINEMATICS_ROLES_H

#include "kinematics/submovements.h"

/* Sets each role and `corrective_count`, and brings `primary_end_seconds` forward to the first
 * correction. */
void ht_roles_assign(ht_submovements *found);

#endif
