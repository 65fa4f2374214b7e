pkg_check_modules(XLSX REQUIRED IMPORTED_TARGET GLOBAL libzip expat)
ht_plugin(xlsx PkgConfig::XLSX)
