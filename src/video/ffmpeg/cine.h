/* What FFmpeg leaves unread in a Phantom .cine file. */
#ifndef HT_VIDEO_FFMPEG_CINE_H
#define HT_VIDEO_FFMPEG_CINE_H

#include "video/ffmpeg/container.h"

/* The capture times of the first `count` frames in seconds from frame 0, or NULL if the file has
 * none. The caller frees them. */
double *ht_cine_read_times(const ht_container *container, int count);

#endif
