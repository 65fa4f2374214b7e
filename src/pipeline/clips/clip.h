/* Tracking one clip, for `track` and for every trial of a study. */
#ifndef HT_PIPELINE_CLIPS_CLIP_H
#define HT_PIPELINE_CLIPS_CLIP_H

#include "datasets/edit.h"
#include "pipeline/clips/cadence.h"
#include "pipeline/clips/tracked.h"
#include "report/start.h"
#include "video/video.h"

typedef struct {
    const char *method; /* for a clip that has no point */
} ht_start_settings;

ht_start_settings ht_start_defaults(void);
extern const ht_option ht_start_options[];

typedef struct {
    ht_track_request request;
    ht_tracker_settings tracker;
    ht_video_settings video;
    ht_start_settings start;
    ht_edits edits;   /* its start points are in the request too */
    bool has_example; /* the points are another clip's, to be found by appearance */
} ht_clip_settings;

#define HT_POINTS_IGNORED "--tracker hand finds the joints itself, so the given points are not used"

/* Fails on options that contradict each other. */
bool ht_clip_check(const ht_clip_settings *settings, ht_error *error);

/* How the clip would be started on its own, so never by appearance. */
ht_start_way ht_clip_way(const ht_clip_settings *settings);

bool ht_clip_ignores_points(const ht_clip_settings *settings);
bool ht_clip_starts_unasked(const ht_clip_settings *settings);
bool ht_clip_takes_examples(const ht_clip_settings *settings);

/* Leaves in the request either the points or the joints, whichever its way uses. */
void ht_clip_settle(ht_clip_settings *settings);

/* The points that a track made with these settings will hold, in its order. All that reads a track
 * goes by this, and not by the start points. */
ht_point_names ht_clip_points(const ht_clip_settings *settings);

/* Fills the empty `rows` as ht_track does, after finding the start by motion if that is the clip's
 * way, and mends them by the edits. When the clip breaks off it fails, and `rows` holds the track
 * until then. */
bool ht_clip_track(ht_frame_source *source, const ht_clip_settings *settings,
                   const ht_progress *progress, GArray *rows, ht_error *error);

/* If the tracker failed because it saw no hand, adds the other ways to start to its message. */
void ht_clip_advise(ht_error *error, const char *other_ways);
bool ht_clip_saw_no_hand(const ht_error *error);

ht_tracked ht_tracked_of(const ht_clip_settings *settings, const void *rows, size_t row_count);

#endif
