ht_module(report)
add_subdirectory(figures)
