pkg_check_modules(XLSXWRITER REQUIRED IMPORTED_TARGET GLOBAL xlsxwriter)
ht_plugin(xlsxwriter PkgConfig::XLSXWRITER)
