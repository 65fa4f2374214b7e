# LIBSVM ships no pkg-config file.
find_library(LIBSVM_LIBRARY svm REQUIRED)
find_path(LIBSVM_HEADERS svm.h PATH_SUFFIXES libsvm REQUIRED)
add_library(ht_libsvm INTERFACE)
target_link_libraries(ht_libsvm INTERFACE ${LIBSVM_LIBRARY})
target_include_directories(ht_libsvm SYSTEM INTERFACE ${LIBSVM_HEADERS})

pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

ht_module(classifiers ht_libsvm PkgConfig::JANSSON)
