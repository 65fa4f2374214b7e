/* Starting and tracking one view of one trial, in pixels. This is what a worker process does. */
#ifndef HT_PIPELINE_TRACKING_TRIAL_H
#define HT_PIPELINE_TRACKING_TRIAL_H

#include "core/mishap.h"
#include "pipeline/clips/footage.h"
#include "pipeline/tracking/schedule.h"
#include "trackers/likeness.h"

typedef struct {
    char *key;
    ht_footage *footage;
} ht_open_video;

typedef struct {
    const ht_settings *settings;
    /* What the next trial is likely to need again. Start from zeros. */
    ht_open_video video;
    GHashTable *lessons; /* by example */
} ht_trial_tracker;

/* Followed by the start record, if there is one, and then by the track's rows. */
typedef struct {
    bool whole;
    bool was_tried; /* the video could be opened, and suits its camera */
    ht_mishap mishap;
    ht_start_way way; /* the one that was taken in the end */
    char clock[128];
    double frames_per_second;
    int64_t declared_frames;
    bool by_fields;
    int width, height;
    int point_frame;    /* the start record is of the first frame from here that shows the point */
    size_t start_bytes; /* padded, so that the rows are aligned */
    ht_error error;
} ht_trial_reply;

void ht_trial_track(ht_trial_tracker *tracker, const ht_clip_task *task,
                    const ht_progress *progress, GByteArray *reply);

/* Fails unless `camera`, which may be NULL, was calibrated for such pictures. */
bool ht_camera_suits(const ht_camera *camera, const ht_frame_source *source, ht_error *error);

/* Makes `clip` say how it was started, now that this is known. */
void ht_trial_settle_way(ht_outcome *clip, const ht_trial_reply *reply);

#endif
