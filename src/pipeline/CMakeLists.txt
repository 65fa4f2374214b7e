pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)
ht_module(pipeline PkgConfig::JANSSON)
