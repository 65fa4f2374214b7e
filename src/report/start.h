/* How a trial's track was started. */
#ifndef HT_REPORT_START_H
#define HT_REPORT_START_H

typedef enum {
    HT_START_NONE,
    HT_START_GIVEN,
    HT_START_APPEARANCE,
    HT_START_MOTION,
    HT_START_HAND,
    HT_START_WAYS,
} ht_start_way;

#endif
