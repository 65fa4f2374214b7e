/* What a container and its first picture say about showing and timing the footage. */
#ifndef HT_VIDEO_FFMPEG_TAGS_H
#define HT_VIDEO_FFMPEG_TAGS_H

#include "video/ffmpeg/container.h"

/* Sets the footage's layout, turn, pixel aspect and scan. */
bool ht_tags_read_picture(ht_stored_video *footage, const ht_container *container,
                          const AVFrame *picture, ht_error *error);

/* `stamps` is in the stream's time base, or NULL. `stream_rate` is what the codec states, or 0, and
 * `held_back` the frames by which it delays its pictures. */
void ht_tags_read_times(ht_stored_video *footage, const ht_container *container,
                        const int64_t *stamps, bool has_any_stamp, double stream_rate,
                        int held_back);

#endif
