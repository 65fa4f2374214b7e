/* Any frame of a source, in any order, in bounded memory. Reading on is as cheap as the source
 * itself; reading backward decodes the clip in stretches. */
#ifndef HT_TRACKERS_REEL_H
#define HT_TRACKERS_REEL_H

#include "core/frames.h"

typedef struct ht_reel ht_reel;

/* The source must be at its first frame, and outlive the reel. */
ht_reel *ht_reel_new(ht_frame_source *source);
void ht_reel_free(ht_reel *reel);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_reel, ht_reel_free)

/* Lends a frame until the reel's next call; NULL when the clip ends just before it. */
bool ht_reel_get(ht_reel *reel, int64_t index, const ht_frame **frame, ht_error *error);

/* Keeps the frame last lent for as long as the reel lives. Only one frame can be pinned. */
void ht_reel_pin(ht_reel *reel, const ht_frame *frame);

/* Says that frames before this one are of no use, and may be damaged. */
void ht_reel_limit(ht_reel *reel, int64_t earliest);

/* Says that frames before this one are unlikely to be asked for again. */
void ht_reel_forget_before(ht_reel *reel, int64_t index);

#endif
