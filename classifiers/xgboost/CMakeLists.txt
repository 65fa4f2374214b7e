pkg_check_modules(XGBOOST REQUIRED IMPORTED_TARGET GLOBAL xgboost)
ht_plugin(xgboost PkgConfig::XGBOOST)
