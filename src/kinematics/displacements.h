/* A movement as a sequence, for the models that read one. */
#ifndef HT_KINEMATICS_DISPLACEMENTS_H
#define HT_KINEMATICS_DISPLACEMENTS_H

#include "core/matrix.h"
#include "kinematics/segment.h"

enum {
    HT_DISPLACEMENT_MS = 20,
    HT_MOST_SEQUENCE_SECONDS = 120
};

/* How far the smoothed point goes in each whole HT_DISPLACEMENT_MS from the onset: a row a step and
 * a column an axis. NULL past HT_MOST_SEQUENCE_SECONDS. */
ht_matrix *ht_displacements_of(const ht_motion *motion, const ht_segment *segment);

#endif
