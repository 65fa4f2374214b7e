pkg_check_modules(CAIRO REQUIRED IMPORTED_TARGET GLOBAL cairo)
ht_plugin(cairo PkgConfig::CAIRO)
