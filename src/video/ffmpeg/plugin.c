#include "video/ffmpeg/plugin.h"

const ht_ffmpeg_plugin ht_plugin = {ht_ffmpeg_open, ht_ffmpeg_new_encoder};
