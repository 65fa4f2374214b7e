pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
find_library(CSV_LIBRARY csv REQUIRED)
ht_module(datasets PkgConfig::ZLIB ${CSV_LIBRARY})
add_subdirectory(import)
