/* Footage as a frame source. */
#ifndef HT_VIDEO_SOURCE_H
#define HT_VIDEO_SOURCE_H

#include "video/stored_video.h"
#include "video/video.h"

/* Takes over `footage`, after failure too. `scan` says how to read it, whatever it is tagged as. */
ht_frame_source *ht_source_new(ht_stored_video *footage, ht_scan scan,
                               const ht_video_settings *settings, int threads, ht_error *error);

#endif
