/* The screen that each trial reaches to, and how its target was shown: from the options and the
 * columns of trials.csv. Only the feature set "parallax" reads them. */
#ifndef HT_PIPELINE_CAMERAS_SCREENS_H
#define HT_PIPELINE_CAMERAS_SCREENS_H

#include "core/progress.h"
#include "datasets/table.h"
#include "kinematics/screen.h"

enum {
    HT_VIEWING_VALUES = 5
};

/* NaN for what is not given. */
typedef struct {
    double origin[3], normal[3], up[3];
    double viewing_mm[HT_VIEWING_VALUES]; /* in the order of their options */
} ht_screen_settings;

ht_screen_settings ht_screen_defaults(void);
extern const ht_option ht_screen_options[];

/* Checks the options and every row, and settles `probe_depth_mm` if that is NaN. */
bool ht_screens_plan(const ht_table *trials, const ht_screen_settings *settings,
                     double *probe_depth_mm, const ht_progress *progress, ht_error *error);

/* Of a study that has passed that check. */
ht_screen ht_screen_of(const ht_table *trials, size_t row, const ht_screen_settings *settings,
                       double metres_per_unit, double probe_depth_mm);

#endif
