ht_module(overlay)
add_subdirectory(cairo)
