/* A frame source that draws fingers from formulas, and counts how it is used. */
#ifndef HT_TESTS_DRAWN_CLIP_H
#define HT_TESTS_DRAWN_CLIP_H

#include "core/frames.h"

typedef struct {
    double x, y;
} drawn_place;

typedef struct {
    ht_frame_source source;
    /* Set by the test: */
    drawn_place (*tip)(double seconds); /* of a finger that points to the right */
    double twin_offset_px;              /* if not 0, a second finger lies this far below */
    double post_left, post_right;       /* hides what is between */
    double flicker;                     /* the light's swing, as a share */
    double dark_from, dark_to;          /* seconds in which nothing shows */
    int64_t breaks_at;                  /* 0 for a whole clip */
    /* Counted: */
    int64_t position, frames_read;
    int frames_alive, most_frames_alive, widest_region_px;
} drawn_clip;

/* 320 by 240 pixels at 500 frames a second. Nothing need be freed. */
drawn_clip drawn_clip_of(drawn_place (*tip)(double seconds), int64_t frame_count);

#endif
