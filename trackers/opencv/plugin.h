/* This folder is a plugin (core/plugin.h): OpenCV's trackers behind a C interface. */
#ifndef HT_TRACKERS_OPENCV_PLUGIN_H
#define HT_TRACKERS_OPENCV_PLUGIN_H

#include "core/frames.h"

typedef enum {
    HT_OPENCV_KCF,
    HT_OPENCV_CSRT
} ht_opencv_method;

typedef struct ht_opencv_tracker ht_opencv_tracker;

/* A box is OpenCV's: its first pixel, and how many pixels it covers. It may reach outside the
 * picture. */
typedef struct {
    ht_opencv_tracker *(*start)(ht_opencv_method method, const ht_clip_info *clip,
                                const ht_frame *frame, ht_rect box, ht_error *error);
    /* False when the target is lost. */
    bool (*step)(ht_opencv_tracker *tracker, const ht_frame *frame, ht_rect *box);
    void (*free)(ht_opencv_tracker *tracker);
} ht_opencv_plugin;

#endif
