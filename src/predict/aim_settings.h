/* The options of `handtrace target`. In the code, to "aim" is to go for one of several targets. */
#ifndef HT_PREDICT_AIM_SETTINGS_H
#define HT_PREDICT_AIM_SETTINGS_H

#include "kinematics/vertical.h"

/* What a tree may read. A set of cues has a bit for each. */
enum {
    HT_CUE_ALIGNMENT = 1 << 0,
    HT_CUE_DISTANCE = 1 << 1,
    HT_CUE_SCORE = 1 << 2,
    HT_CUE_RADII = 1 << 3,
    HT_AIM_MOST_SECONDS = 120, /* from the targets' appearance to the selection */
};

typedef struct {
    const char *forward;
    unsigned cues;            /* 0 for the usual ones */
    double window_seconds[2]; /* NaN to choose it */
    double latest_share, margin_seconds;
} ht_aim_settings;

ht_aim_settings ht_aim_defaults(void);
extern const ht_option ht_aim_options[];

/* "alignment,distance". The caller frees it. */
char *ht_cues_format(unsigned cues);
bool ht_cues_parse(const char *text, void *cues, ht_error *error);

#endif
