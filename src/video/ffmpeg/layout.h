/* FFmpeg's pictures in the terms of video/picture.h. */
#ifndef HT_VIDEO_FFMPEG_LAYOUT_H
#define HT_VIDEO_FFMPEG_LAYOUT_H

#include "video/ffmpeg/ffmpeg.h"
#include "video/picture.h"

#include <libavutil/pixdesc.h>

/* For pictures like this one. False if its format cannot be read. */
bool ht_ffmpeg_layout(const AVFrame *picture, ht_pixel_layout *layout);

/* Takes over `picture`. */
ht_stored_picture *ht_ffmpeg_store(AVFrame *picture);

#endif
