# Each tests/FOLDER/test_NAME.c is one cmocka program; any other C file here is shared support.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE support CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS test_*.c)
list(REMOVE_ITEM support ${programs})
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC libhandtrace PkgConfig::CMOCKA)

foreach(program ${programs})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${program})
    string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${name})
    add_executable(test_${name} ${program})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
endforeach()
