ht_module(video_formats)
