/* How each of FFmpeg's decoders must be set, to give every frame and to own up to damage. */
#ifndef HT_VIDEO_FFMPEG_CODEC_H
#define HT_VIDEO_FFMPEG_CODEC_H

#include "video/ffmpeg/catalog.h"

/* As many of `threads` as are safe, and fit in memory. */
int ht_codec_affordable_threads(const AVStream *stream, int threads);

/* NULL if the stream cannot be decoded. Sets `damaged` when it complains of a picture. */
AVCodecContext *ht_codec_open(const AVCodecParameters *parameters, const ht_catalog *catalog,
                              int threads, atomic_bool *damaged);

#endif
