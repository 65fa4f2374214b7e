/* The joints of a hand, in the landmark network's order. */
#ifndef HT_TRACKERS_JOINTS_H
#define HT_TRACKERS_JOINTS_H

enum {
    HT_JOINTS = 21,
    HT_WRIST = 0,
    HT_INDEX_TIP = 8,
};

extern const char *const ht_joint_names[HT_JOINTS];

#endif
