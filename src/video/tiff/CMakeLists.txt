pkg_check_modules(TIFF REQUIRED IMPORTED_TARGET GLOBAL libtiff-4>=4.5)
ht_plugin(tiff PkgConfig::TIFF)
