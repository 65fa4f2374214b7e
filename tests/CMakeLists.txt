# Each tests/FOLDER/test_NAME.c is one cmocka program; any other C file outside fuzz/ is shared
# support.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE support CONFIGURE_DEPENDS *.c)
file(GLOB_RECURSE programs CONFIGURE_DEPENDS test_*.c)
file(GLOB fuzzing CONFIGURE_DEPENDS fuzz/*.c)
list(REMOVE_ITEM support ${programs} ${fuzzing})
add_library(test_support STATIC ${support})
target_link_libraries(test_support PUBLIC libhandtrace PkgConfig::CMOCKA)

foreach(program ${programs})
    file(RELATIVE_PATH name ${CMAKE_CURRENT_SOURCE_DIR} ${program})
    string(REGEX REPLACE "/test_(.*)\\.c$" "_\\1" name ${name})
    add_executable(test_${name} ${program})
    target_link_libraries(test_${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND test_${name})
    # support/program.py says why.
    set_tests_properties(${name} PROPERTIES ENVIRONMENT ASAN_OPTIONS=intercept_tls_get_addr=0)
endforeach()

target_compile_definitions(test_predict_target_stream PRIVATE
    FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/predict/target-format1")
target_compile_definitions(test_geometry_camera PRIVATE
    FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/geometry/format1")

# Each fuzz/fuzz_NAME.c is one program, whose main is libFuzzer's or else that of replay.c.
add_library(fuzzing_driver OBJECT fuzz/driver.c)
target_link_libraries(fuzzing_driver PUBLIC test_support)
if(HANDTRACE_FUZZ)
    target_link_options(fuzzing_driver PUBLIC -fsanitize=fuzzer -rdynamic)
else()
    target_sources(fuzzing_driver PRIVATE fuzz/replay.c)
endif()
list(FILTER fuzzing INCLUDE REGEX "/fuzz_[^/]*$")
foreach(target ${fuzzing})
    get_filename_component(name ${target} NAME_WE)
    add_executable(${name} ${target})
    target_link_libraries(${name} PRIVATE fuzzing_driver)
endforeach()
target_link_libraries(fuzz_workbooks PRIVATE PkgConfig::XLSX)

# Built here only so that the compiler and the linter see them; tests/install runs them.
file(GLOB examples CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/*.c)
add_library(examples OBJECT ${examples})
target_link_libraries(examples PRIVATE ht_common)
