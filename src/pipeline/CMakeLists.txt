pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET GLOBAL libwebp)
ht_module(pipeline PkgConfig::JANSSON PkgConfig::WEBP)
