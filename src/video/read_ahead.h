#ifndef HT_VIDEO_READ_AHEAD_H
#define HT_VIDEO_READ_AHEAD_H

#include "core/frames.h"

/* Takes over `source`, and gives its frames and errors unchanged, fetched early by another thread.
 * A failed seek must leave `source` as it was. */
ht_frame_source *ht_read_ahead_new(ht_frame_source *source);

#endif
