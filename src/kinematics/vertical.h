/* Directions along the axes, and which of them is up. */
#ifndef HT_KINEMATICS_VERTICAL_H
#define HT_KINEMATICS_VERTICAL_H

#include "core/options.h"

enum {
    HT_SIGNED_AXES = 6
};

/* +x, -x, +y, -y, +z, -z, and then x, y and z as other names for three of them. */
const ht_choice *ht_signed_axis_choice(size_t index);
/* Its place among the first HT_SIGNED_AXES, or -1. */
int ht_signed_axis_find(const char *name);

/* For a `const char *`, which is NULL for the default, y. */
extern const ht_option ht_vertical_options[];

typedef struct {
    int axis;
    double sign;
    const char *name;
} ht_vertical;

ht_vertical ht_vertical_of(const char *option);

#endif
