/* The one interface of all trackers. Most follow one given point, a frame at a time. */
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

/* All that these point to outlives the tracker, but for a `frame` that is not the scene. */
typedef struct {
    const ht_frame *frame;
    const ht_frame *scene; /* shows the background */
    const ht_clip_info *clip;
    const ht_tracker_settings *settings;
    ht_target target;
    ht_history *history;
    ht_pyramid *pyramid; /* of the clip that all the tracker's frames are from; or NULL */
} ht_tracker_start;

typedef struct ht_tracker_type ht_tracker_type;

/* A checked request, with its clip ready to read. */
typedef struct {
    const ht_frame_source *source;
    const ht_track_request *request;
    const ht_tracker_settings *settings;
    const ht_tracker_type *type;
    const ht_progress *progress;
    ht_reel *reel;
    ht_pyramid *pyramid;
    const ht_frame *given_frame; /* pinned: the point frame, or else the start frame */
    int64_t last_index;          /* may lie past the clip's end */
    size_t frame_total;
} ht_passage;

struct ht_tracker_type {
    ht_choice choice;
    void *(*start)(const ht_tracker_start *start, ht_error *error);
    /* Frames come one after another, either all forward or all backward in time. */
    ht_sighting (*step)(void *tracker, const ht_frame *frame);
    void (*free)(void *tracker);
    /* In place of those three, for a tracker that needs no point: as ht_track. */
    bool (*track)(const ht_passage *passage, GArray *rows, ht_error *error);
};

static inline bool ht_clip_contains(const ht_clip_info *clip, double x, double y) {
    return x >= -0.5 && y >= -0.5 && x <= clip->width - 0.5 && y <= clip->height - 0.5;
}

/* `settings` must have passed their option table. */
const ht_tracker_type *ht_tracker_type_for(const ht_tracker_settings *settings,
                                           const ht_track_request *request);

extern const ht_tracker_type ht_tracker_anchored, ht_tracker_hand, ht_tracker_kcf, ht_tracker_sct,
    ht_tracker_opencv_kcf, ht_tracker_opencv_csrt;

#endif
