pkg_check_modules(RSVG REQUIRED IMPORTED_TARGET GLOBAL librsvg-2.0>=2.52 cairo-pdf cairo-png)
ht_plugin(rsvg PkgConfig::RSVG)
