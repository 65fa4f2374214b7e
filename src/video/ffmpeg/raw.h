/* Uncompressed video whose frames can be found without reading it: AVI and QuickTime with their
 * index, and YUV4MPEG. */
#ifndef HT_VIDEO_FFMPEG_RAW_H
#define HT_VIDEO_FFMPEG_RAW_H

#include "video/ffmpeg/container.h"

bool ht_raw_is_possible(const ht_container *container);

/* Gives described footage its places, count and times, from the first packet and the picture that
 * was decoded from it. False, with the footage unchanged, unless the file is whole and plain. */
bool ht_raw_place(ht_stored_video *footage, const ht_container *container,
                  const ht_packet_mark *first, const AVFrame *picture);

#endif
