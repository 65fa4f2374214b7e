#ifndef HT_TRACKERS_TARGET_H
#define HT_TRACKERS_TARGET_H

#include "trackers/tracker.h"

/* A fingertip with some surroundings, in footage that frames an arm's reach. */
static inline double ht_default_target_px(const ht_clip_info *clip) {
    double short_side = MIN(clip->width, clip->height);
    return MAX(0.08 * short_side, MIN(48, short_side / 4));
}

static inline ht_target ht_target_of(ht_start_point point, const ht_clip_info *clip) {
    double size = ht_default_target_px(clip);
    return (ht_target){point.x, point.y, point.is_box ? point.width : size,
                       point.is_box ? point.height : size, point.is_box};
}

#endif
