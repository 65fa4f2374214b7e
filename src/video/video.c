#include "video/video.h"

#include "core/plugin.h"
#include "video/ffmpeg/plugin.h"
#include "video/read_ahead.h"

#include <math.h>

ht_video_settings ht_video_defaults(void) {
    return (ht_video_settings){.fps = NAN};
}

const ht_option ht_video_options[] = {
    {"fps", "N", "frames captured per second, in place of the file's own clock", HT_OPTION_NUMBER,
     offsetof(ht_video_settings, fps), .minimum = 0.001, .maximum = 1e8},
    {0},
};

static const ht_ffmpeg_plugin *load_ffmpeg(ht_error *error) {
    return ht_plugin_load("ffmpeg", "video", "FFmpeg's libraries", error);
}

ht_frame_source *ht_video_open(const char *path, const ht_video_settings *settings, int threads,
                               ht_error *error) {
    const ht_ffmpeg_plugin *ffmpeg = load_ffmpeg(error);
    ht_frame_source *source = ffmpeg ? ffmpeg->open(path, settings->fps, threads, error) : NULL;
    return source && threads > 1 ? ht_read_ahead_new(source) : source;
}

ht_encoder *ht_encoder_new(const char *path, const ht_encoder_settings *settings, ht_error *error) {
    const ht_ffmpeg_plugin *ffmpeg = load_ffmpeg(error);
    return ffmpeg ? ffmpeg->new_encoder(path, settings, error) : NULL;
}
