/* What has changed in a fixed camera's picture since the start frame, apart from the lighting. */
#ifndef HT_TRACKERS_CHANGE_H
#define HT_TRACKERS_CHANGE_H

#include "trackers/shrinker.h"

/* All maps are of the shrunk picture, row after row without padding. */
typedef struct {
    int factor; /* pixels of the clip to a side of one here */
    int width, height, planes;
    ht_image then;
    ht_shrinker now; /* its picture is brought to the lighting of `then` */
    float *difference;
    bool *is_changed;
    bool *is_fresh;  /* changed, and not so at the look before */
    uint8_t *onsets; /* how often each pixel has begun to differ */
} ht_change;

void ht_change_init(ht_change *change, const ht_frame *start, const ht_clip_info *clip);
void ht_change_clear(ht_change *change);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_change, ht_change_clear)

void ht_change_look(ht_change *change, const ht_frame *frame);

/* Whether most of the picture has shifted since the start frame. */
bool ht_change_is_camera(const ht_change *change);

#endif
