ht_module(figures)
add_subdirectory(rsvg)
