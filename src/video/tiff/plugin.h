/* This folder is a plugin (core/plugin.h): all that touches libtiff. */
#ifndef HT_VIDEO_TIFF_PLUGIN_H
#define HT_VIDEO_TIFF_PLUGIN_H

#include "video/stored_video.h"

typedef struct {
    ht_video_reader read;
} ht_tiff_plugin;

#endif
