#include "video/ffmpeg/plugin.h"

const ht_ffmpeg_plugin ht_plugin = {ht_ffmpeg_read, ht_ffmpeg_new_encoder};
