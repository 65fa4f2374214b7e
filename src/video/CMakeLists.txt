ht_module(video)
add_subdirectory(formats)
add_subdirectory(ffmpeg)
add_subdirectory(tiff)
