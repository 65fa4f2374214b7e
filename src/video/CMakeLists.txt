ht_module(video)
add_subdirectory(ffmpeg)
