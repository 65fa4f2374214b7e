/* The trajectory features of one movement. docs/features.md defines them. */
#ifndef HT_KINEMATICS_FEATURES_H
#define HT_KINEMATICS_FEATURES_H

#include "kinematics/segment.h"

enum {
    HT_FEATURE_COUNT = 40, /* of the thesis; every set starts with them */
    HT_EXTENDED_FEATURES = 70,
    HT_MAX_FEATURES = 87, /* of the set "parallax" */
};

typedef struct {
    const char *name;
    const char *help;
    /* "length", "length/s", "length/s²", "length²", "degrees", "s", "count", "ratio", "m" or "m/s",
     * where length is the unit of the positions. */
    const char *unit;
    const char *caution; /* why it may say less than it seems to, or NULL */
    bool uses_target;    /* so no model learns from it unless the user names it */
    bool uses_disparity; /* so it differs by condition whatever the hand does, and is not tested */
} ht_feature;

/* The caution of the features that are positions. */
extern const char HT_ON_ORIGIN[];

typedef struct {
    const char *set;       /* "thesis", "extended" or "parallax"; each holds the one before */
    double probe_depth_mm; /* NaN until given, or settled by a study's plan */
} ht_feature_settings;

ht_feature_settings ht_feature_defaults(void);
extern const ht_option ht_feature_options[];

/* A set is this many features, from the first on. */
size_t ht_feature_count(const ht_feature_settings *settings);

static inline bool ht_features_are_extended(const ht_feature_settings *settings) {
    return ht_feature_count(settings) >= HT_EXTENDED_FEATURES;
}

static inline bool ht_features_need_screen(const ht_feature_settings *settings) {
    return ht_feature_count(settings) > HT_EXTENDED_FEATURES;
}

/* The feature at `index` in the order of the columns, or NULL past the last of any set. */
const ht_feature *ht_feature_at(size_t index);

/* The feature called `name` among the first `count`, or NULL. */
const ht_feature *ht_feature_find(const char *name, size_t count);

/* Fills `values` in the order of the columns. An undefined value is NaN, and none is infinite. */
void ht_features_compute(const ht_motion *motion, const ht_segment *segment,
                         double stimulus_seconds, double values[HT_FEATURE_COUNT]);

#endif
