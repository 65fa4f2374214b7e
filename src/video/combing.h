/* A tag can be wrong: progressive footage is often stored as interlaced, and converters swap the
 * fields. Whatever moves shows the truth. */
#ifndef HT_VIDEO_COMBING_H
#define HT_VIDEO_COMBING_H

#include "video/stored_video.h"

/* The scan that the pictures clearly show, or else the footage's own. */
ht_scan ht_combing_check(ht_stored_video *footage);

#endif
