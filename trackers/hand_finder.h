/* The two networks, applied to one frame at a time. */
#ifndef HT_TRACKERS_HAND_FINDER_H
#define HT_TRACKERS_HAND_FINDER_H

#include "trackers/hands.h"
#include "trackers/palms.h"

typedef struct {
    ht_hand hand;
    double rightness; /* from -1 for surely a left hand to 1 for surely a right one */
    ht_crop crop;     /* where to look for it next */
} ht_hand_sighting;

typedef struct ht_hand_finder ht_hand_finder;

ht_hand_finder *ht_hand_finder_new(const ht_hand_settings *settings, const ht_clip_info *clip,
                                   ht_error *error);
void ht_hand_finder_free(ht_hand_finder *finder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_hand_finder, ht_hand_finder_free)

/* Searches the whole frame, as ht_palms_read. */
int ht_hand_finder_palms(ht_hand_finder *finder, const ht_frame *frame,
                         ht_palm palms[HT_MOST_PALMS]);

/* The hand in the crop, if any. */
ht_hand_sighting ht_hand_finder_joints(ht_hand_finder *finder, const ht_frame *frame, ht_crop crop);

#endif
