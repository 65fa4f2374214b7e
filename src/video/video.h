/* Video files as frame sources, with their capture times. */
#ifndef HT_VIDEO_VIDEO_H
#define HT_VIDEO_VIDEO_H

#include "core/frames.h"
#include "core/options.h"
#include "core/progress.h"

typedef struct {
    double fps;             /* replaces the file's own clock; NaN when not given */
    const char *timestamps; /* or a file of times does; NULL when not given */
    const char *fields;
} ht_video_settings;

ht_video_settings ht_video_defaults(void);
extern const ht_option ht_video_options[];

/* Opens a local file or a folder of images. With one thread all work is done in the caller's; with
 * more, decoding runs ahead of the caller, and gives the same frames and errors. `info.frame_count`
 * is counted, not merely declared; of a file that breaks off, it is the frames before the break. */
ht_frame_source *ht_video_open(const char *path, const ht_video_settings *settings, int threads,
                               ht_error *error);

/* Passes on what the user should know of the file, if anything. */
void ht_video_tell_remark(const ht_frame_source *source, const ht_progress *progress);

#endif
