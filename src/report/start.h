/* How and where a trial's track was started. */
#ifndef HT_REPORT_START_H
#define HT_REPORT_START_H

#include "trackers/track.h"

typedef enum {
    HT_START_NONE,
    HT_START_GIVEN,
    HT_START_APPEARANCE,
    HT_START_MOTION,
    HT_START_HAND,
    HT_START_WAYS,
} ht_start_way;

/* One block of memory, which can be copied whole. */
typedef struct {
    int64_t frame;
    int point_count, analysed;
    ht_place points[HT_MOST_POINTS]; /* NaN for one that is lost there */
    /* A square of that frame, as WebP; it has no bytes if none was taken. */
    ht_place picture_centre;
    double picture_side_px;
    size_t picture_bytes;
    uint8_t picture[];
} ht_start_record;

#endif
