/* The joints of a hand in every frame of a clip, by the networks alone. */
#ifndef HT_PIPELINE_CLIPS_LANDMARKS_H
#define HT_PIPELINE_CLIPS_LANDMARKS_H

#include "core/progress.h"
#include "trackers/track.h"
#include "video/video.h"

typedef struct {
    ht_track_request frames; /* only its start and end */
    bool both_hands, metric;
    ht_hand_settings hands;
    ht_video_settings video;
} ht_landmark_settings;

ht_landmark_settings ht_landmark_defaults(void);
/* `hands` and `video` have tables of their own. */
extern const ht_option ht_landmark_options[];

/* Appends a table of samples to `csv`, and notes the hands that are missing from it. When the clip
 * breaks off it fails, and `csv` holds the frames until then, if any. */
bool ht_landmarks_table(const char *path, const ht_landmark_settings *settings, int threads,
                        const ht_progress *progress, GString *csv, ht_error *error);

#endif
