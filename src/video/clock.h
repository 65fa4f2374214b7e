/* When each frame was captured. */
#ifndef HT_VIDEO_CLOCK_H
#define HT_VIDEO_CLOCK_H

#include "video/stored_video.h"
#include "video/video.h"

typedef struct {
    double *seconds; /* of each frame, from frame 0; NULL when they follow from the rate */
    double frames_per_second;
    const char *source; /* static text */
} ht_clock;

/* For the footage's stored pictures, whose stamps it takes. If they are read `by_fields`, a given
 * rate that is twice the file's own is taken as that of the fields. The caller frees `seconds`. */
bool ht_clock_find(ht_clock *clock, ht_stored_video *footage, const ht_video_settings *settings,
                   bool by_fields, ht_error *error);

static inline double ht_clock_seconds(const ht_clock *clock, int frame) {
    return clock->seconds ? clock->seconds[frame] : frame / clock->frames_per_second;
}

#endif
