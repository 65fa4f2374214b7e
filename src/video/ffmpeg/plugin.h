/* This folder is a plugin (core/plugin.h): all that touches FFmpeg. */
#ifndef HT_VIDEO_FFMPEG_PLUGIN_H
#define HT_VIDEO_FFMPEG_PLUGIN_H

#include "video/encoder.h"
#include "video/stored_video.h"

typedef struct {
    ht_video_reader read;
    ht_encoder *(*new_encoder)(const char *path, const ht_encoder_settings *settings,
                               ht_error *error);
} ht_ffmpeg_plugin;

/* The table's entries, for the plugin's own files. */
bool ht_ffmpeg_read(ht_stored_video *footage, int threads, ht_error *error);
ht_encoder *ht_ffmpeg_new_encoder(const char *path, const ht_encoder_settings *settings,
                                  ht_error *error);

#endif
