/* A video that stays open from trial to trial, and is decoded about once however they go back. */
#ifndef HT_PIPELINE_CLIPS_FOOTAGE_H
#define HT_PIPELINE_CLIPS_FOOTAGE_H

#include "video/video.h"

typedef struct ht_footage ht_footage;

/* Keeps up to `budget_bytes` of frames. With none it is a video of one trial, which is simply
 * sought in. */
ht_footage *ht_footage_open(const char *path, const ht_video_settings *settings, int threads,
                            size_t budget_bytes, ht_error *error);
void ht_footage_free(ht_footage *footage);

/* Lends the video, at frame 0, to read as if it had just been opened. The two frames only save
 * work: those from `keep_from` on, and `keep_also`, are likely to be read twice. */
ht_frame_source *ht_footage_lend(ht_footage *footage, int64_t keep_from, int64_t keep_also);

#endif
