/* A bad sector or an unfinished copy leaves a run of zeros. Some decoders make a picture of that
 * without complaint. */
#ifndef HT_VIDEO_FFMPEG_BLANKS_H
#define HT_VIDEO_FFMPEG_BLANKS_H

#include "video/ffmpeg/ffmpeg.h"

#include <stdbool.h>

bool ht_packet_is_blanked(const AVCodecParameters *stream, const AVPacket *packet);

#endif
