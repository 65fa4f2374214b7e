/* Reads a footage's pictures in order on other threads, before they are asked for. */
#ifndef HT_VIDEO_READ_AHEAD_H
#define HT_VIDEO_READ_AHEAD_H

#include "video/stored_video.h"

typedef struct ht_read_ahead ht_read_ahead;

/* Borrows `footage`, which nothing else may read meanwhile. */
ht_read_ahead *ht_read_ahead_new(ht_stored_video *footage, int threads);
void ht_read_ahead_free(ht_read_ahead *ahead);

/* Gives the same as the footage's `read`. */
ht_stored_picture *ht_read_ahead_take(ht_read_ahead *ahead, int index, ht_error *error);

#endif
