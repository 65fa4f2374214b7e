/* Finds the pictures that only repeat the one before, as recorders and converters put in for a
 * frame that they missed. */
#ifndef HT_VIDEO_REPEATS_H
#define HT_VIDEO_REPEATS_H

#include "core/frames.h"
#include "video/pixels.h"
#include "video/stored_video.h"

typedef struct ht_repeats ht_repeats;

ht_repeats *ht_repeats_new(const ht_stored_video *footage, ht_pixel_reader *reader);
void ht_repeats_free(ht_repeats *repeats);

/* `before` is the picture before that at `index`. */
void ht_repeats_compare(ht_repeats *repeats, int index, const ht_stored_picture *before,
                        const ht_stored_picture *picture);

/* A picture counts as new when the pictures around it have not been compared. */
ht_repetition ht_repeats_judge(const ht_repeats *repeats, int index);

#endif
