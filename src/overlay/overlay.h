/* A video of a clip with its track drawn on it. */
#ifndef HT_OVERLAY_OVERLAY_H
#define HT_OVERLAY_OVERLAY_H

#include "trackers/track.h"

typedef struct {
    const char *path;         /* NULL for no overlay */
    double frames_per_second; /* of playing; NaN to choose by the clip's rate */
} ht_overlay_settings;

ht_overlay_settings ht_overlay_defaults(void);
extern const ht_option ht_overlay_options[];

typedef struct {
    int point_count;
    const char *const *names;       /* NULL for a point without one */
    const ht_track_row *rows;       /* as from ht_track */
    size_t frames;                  /* at least one */
    const char *const *joint_names; /* ht_joint_names, which the painter cannot link to */
} ht_overlay_track;

/* Reads the tracked frames of `source` once more, one at a time. */
bool ht_overlay_write(ht_frame_source *source, const ht_overlay_track *track,
                      const ht_overlay_settings *settings, const ht_progress *progress,
                      ht_error *error);

#endif
