/* Whole frames at lower resolutions, shared by all that track in one clip. A search, or a hand's
 * many joints, would otherwise read and shrink the same pixels many times over. */
#ifndef HT_TRACKERS_PYRAMID_H
#define HT_TRACKERS_PYRAMID_H

#include "trackers/shrinker.h"

typedef struct ht_pyramid ht_pyramid;

/* The frame at `scene_index` is come back to again and again, so it is kept apart from the latest.
 */
ht_pyramid *ht_pyramid_new(const ht_clip_info *clip, int64_t scene_index);
void ht_pyramid_free(ht_pyramid *pyramid);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_pyramid, ht_pyramid_free)

/* Fills `shrunk` as ht_shrinker_read would. False if that had better be left to a shrinker. */
bool ht_pyramid_read(ht_pyramid *pyramid, const ht_frame *frame, ht_rect region, int factor,
                     int planes, ht_image *shrunk);

#endif
