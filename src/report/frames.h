/* What became of a trial's frames. */
#ifndef HT_REPORT_FRAMES_H
#define HT_REPORT_FRAMES_H

#include <stddef.h>

typedef struct {
    size_t decoded;
    size_t lost, repeated; /* among the decoded */
    size_t dropped;        /* missing between them */
} ht_frame_counts;

static inline size_t ht_tracked_frames(ht_frame_counts counts) {
    return counts.decoded - counts.lost - counts.repeated;
}

#endif
