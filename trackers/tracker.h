/* The one interface of all trackers. A tracker follows one point, a frame at a time. */
#ifndef HT_TRACKERS_TRACKER_H
#define HT_TRACKERS_TRACKER_H

#include "trackers/history.h"
#include "trackers/track.h"
#include "trackers/view.h"

#include <math.h>

typedef struct {
    double x, y; /* the centre */
    double width, height;
    bool is_box; /* the user gave the size too */
} ht_target;

static inline double ht_target_size(ht_target target) {
    return sqrt(target.width * target.height);
}

static inline ht_pose ht_target_pose(ht_target target) {
    return (ht_pose){target.x, target.y, .scale = 1};
}

/* All that these point to outlives the tracker. */
typedef struct {
    const ht_frame *frame;
    const ht_clip_info *clip;
    const ht_tracker_settings *settings;
    ht_target target;
    ht_history *history;
} ht_tracker_start;

typedef struct {
    ht_choice choice;
    void *(*start)(const ht_tracker_start *start, ht_error *error);
    /* Frames come one after another, either all forward or all backward in time. */
    ht_sighting (*step)(void *tracker, const ht_frame *frame);
    void (*free)(void *tracker);
} ht_tracker_type;

static inline bool ht_clip_contains(const ht_clip_info *clip, double x, double y) {
    return x >= -0.5 && y >= -0.5 && x <= clip->width - 0.5 && y <= clip->height - 0.5;
}

/* `settings` must have passed their option table. */
const ht_tracker_type *ht_tracker_type_of(const ht_tracker_settings *settings);

extern const ht_tracker_type ht_tracker_anchored, ht_tracker_kcf, ht_tracker_sct,
    ht_tracker_opencv_kcf, ht_tracker_opencv_csrt;

#endif
