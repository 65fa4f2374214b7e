/* When each frame was captured. */
#ifndef HT_VIDEO_FFMPEG_CLOCK_H
#define HT_VIDEO_FFMPEG_CLOCK_H

#include "video/ffmpeg/catalog.h"

typedef struct {
    double *seconds; /* of each frame, from frame 0; NULL when they follow from the rate */
    double frames_per_second;
    const char *source; /* static text */
} ht_clock;

/* `given_rate` is the user's, or NaN. `stream_rate` is what the coded stream states, or 0. */
bool ht_clock_find(ht_clock *clock, const ht_container *container, const ht_catalog *catalog,
                   double given_rate, double stream_rate, ht_error *error);

static inline double ht_clock_seconds(const ht_clock *clock, int frame) {
    return clock->seconds ? clock->seconds[frame] : frame / clock->frames_per_second;
}

#endif
