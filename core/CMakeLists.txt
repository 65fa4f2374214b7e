ht_module(core)
add_subdirectory(blas)
