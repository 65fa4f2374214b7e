/* A correlation filter looking at frames: finds the target near a pose, and learns its look. */
#ifndef HT_TRACKERS_FINDER_H
#define HT_TRACKERS_FINDER_H

#include "trackers/correlation.h"
#include "trackers/sct.h"
#include "trackers/tracker.h"
#include "trackers/view.h"

typedef struct {
    ht_view view;
    ht_correlator *correlator;
    const ht_channel_kernel_table *kernels;
    ht_correlation_filter filter;
    ht_sct *sct; /* if not NULL, it takes the place of `filter` */
    ht_cells attention;
    ht_picture picture;
    ht_channels channels;
} ht_finder;

/* A pose, with the filter's response there. */
typedef struct {
    ht_pose pose;
    double response;
} ht_match;

/* Learns the target from the start frame. */
void ht_finder_init(ht_finder *finder, const ht_tracker_start *start);
void ht_finder_clear(ht_finder *finder);

/* One look: cheap, but an off-centre target comes out too faint and too central. */
ht_match ht_finder_glance(ht_finder *finder, const ht_frame *frame, ht_pose pose);

/* Straight after ht_finder_init: starts again with SCT's filters in place of the one. */
void ht_finder_use_sct(ht_finder *finder, const ht_tracker_start *start);

/* The best place within about one target size of `near`, at its scale and angle. */
ht_match ht_finder_find(ht_finder *finder, const ht_frame *frame, ht_pose near);

/* The match, or a better one that is a step larger, smaller or turned. */
ht_match ht_finder_fit_shape(ht_finder *finder, const ht_frame *frame, ht_match match);

void ht_finder_learn(ht_finder *finder, const ht_frame *frame, ht_pose pose, float rate);

#endif
