/* The joints of a hand, in the landmark network's order. */
#ifndef HT_TRACKERS_JOINTS_H
#define HT_TRACKERS_JOINTS_H

#include <math.h>

enum {
    HT_JOINTS = 21,
    HT_WRIST = 0,
    HT_INDEX_TIP = 8,
};

extern const char *const ht_joint_names[HT_JOINTS];

typedef struct {
    double x, y;
} ht_place;

static inline double ht_place_distance(ht_place first, ht_place second) {
    return hypot(first.x - second.x, first.y - second.y);
}

static inline ht_place ht_place_midway(ht_place first, ht_place second) {
    return (ht_place){(first.x + second.x) / 2, (first.y + second.y) / 2};
}

#endif
