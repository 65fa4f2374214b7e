pkg_check_modules(FFTW REQUIRED IMPORTED_TARGET GLOBAL fftw3f)
ht_module(trackers PkgConfig::FFTW PkgConfig::ZLIB)
add_subdirectory(opencv)
add_subdirectory(xnnpack)
