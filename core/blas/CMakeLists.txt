pkg_check_modules(OPENBLAS REQUIRED IMPORTED_TARGET GLOBAL openblas)
ht_plugin(blas PkgConfig::OPENBLAS)
