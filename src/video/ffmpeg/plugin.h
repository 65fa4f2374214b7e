/* This folder is a plugin (core/plugin.h): all that touches FFmpeg. */
#ifndef HT_VIDEO_FFMPEG_PLUGIN_H
#define HT_VIDEO_FFMPEG_PLUGIN_H

#include "core/frames.h"
#include "video/encoder.h"

typedef struct {
    ht_frame_source *(*open)(const char *path, double fps, int threads, ht_error *error);
    ht_encoder *(*new_encoder)(const char *path, const ht_encoder_settings *settings,
                               ht_error *error);
} ht_ffmpeg_plugin;

/* The table's entries, for the plugin's own files. */
ht_frame_source *ht_ffmpeg_open(const char *path, double fps, int threads, ht_error *error);
ht_encoder *ht_ffmpeg_new_encoder(const char *path, const ht_encoder_settings *settings,
                                  ht_error *error);

#endif
