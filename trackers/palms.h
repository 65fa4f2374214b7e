/* Reads the output of MediaPipe's palm detector. */
#ifndef HT_TRACKERS_PALMS_H
#define HT_TRACKERS_PALMS_H

#include "trackers/crop.h"
#include "trackers/xnnpack/plugin.h"

enum {
    HT_PALM_SIDE = 192, /* of the detector's input */
    HT_MOST_PALMS = 4,
};

typedef struct {
    double score; /* a probability */
    ht_crop crop; /* should hold the whole hand, upright */
} ht_palm;

/* The palms in `seen`, by the detector's outputs for it, best first. Returns their number. */
int ht_palms_read(const ht_network_port *outputs, ht_crop seen, ht_palm palms[HT_MOST_PALMS]);

#endif
