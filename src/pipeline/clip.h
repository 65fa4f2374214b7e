/* Tracking one clip, for `track` and for every trial of a study. */
#ifndef HT_PIPELINE_CLIP_H
#define HT_PIPELINE_CLIP_H

#include "core/series.h"
#include "trackers/track.h"
#include "video/video.h"

typedef struct {
    ht_track_request request;
    ht_tracker_settings tracker;
    ht_video_settings video;
} ht_clip_settings;

/* Appends an ht_track_row to `rows` for each frame. When the clip breaks off it fails, and `rows`
 * holds the track until then. `info` is filled once the clip is open. */
bool ht_clip_track(const char *path, const ht_clip_settings *settings, int threads,
                   const ht_progress *progress, GArray *rows, ht_clip_info *info, ht_error *error);

/* The track file's content. The caller frees it. */
GString *ht_track_table(const ht_track_row *rows, size_t count);

/* The caller frees the result. */
ht_series *ht_track_series(const ht_track_row *rows, size_t count);

#endif
