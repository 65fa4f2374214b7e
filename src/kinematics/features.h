/* The trajectory features of one movement. docs/features.md defines them. */
#ifndef HT_KINEMATICS_FEATURES_H
#define HT_KINEMATICS_FEATURES_H

#include "kinematics/segment.h"

enum {
    HT_FEATURE_COUNT = 40
};

typedef struct {
    const char *name;
    const char *help;
    /* "length", "length/s", "length/s²", "degrees", "s" or "count", where length is the unit of the
     * positions. */
    const char *unit;
    const char *caution; /* why it may say less than it seems to, or NULL */
} ht_feature;

/* The feature at `index` in the order of the columns, or NULL past the last. */
const ht_feature *ht_feature_at(size_t index);

/* The feature called `name`, or NULL. */
const ht_feature *ht_feature_find(const char *name);

/* Fills `values` in the order of the columns. An undefined value is NaN, and none is infinite. */
void ht_features_compute(const ht_motion *motion, const ht_segment *segment,
                         double stimulus_seconds, double values[HT_FEATURE_COUNT]);

#endif
