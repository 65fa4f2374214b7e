pkg_check_modules(ZLIB REQUIRED IMPORTED_TARGET GLOBAL zlib)
ht_module(datasets PkgConfig::ZLIB)
