cmake_minimum_required(VERSION 3.22)
project(handtrace VERSION 0.4.0 LANGUAGES C CXX)

option(HANDTRACE_STRICT "Treat compiler warnings as errors" OFF)
option(HANDTRACE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(HANDTRACE_FUZZ "Instrument for libFuzzer; needs clang and the sanitizers" OFF)
option(HANDTRACE_TESTS "Build the tests" OFF)
option(HANDTRACE_BENCH "Build the benchmark programs" OFF)
if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release)
endif()

include(cmake/Compiler.cmake)
include(cmake/Modules.cmake)

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET GLOBAL glib-2.0>=2.74)

add_library(libhandtrace STATIC)
set_target_properties(libhandtrace PROPERTIES OUTPUT_NAME handtrace)
add_library(ht_core_archive STATIC $<TARGET_OBJECTS:ht_core>)

foreach(folder core filters datasets src/stats src/subpaths src/plot src/video trackers classifiers
        src/geometry src/kinematics src/overlay src/predict src/simulate src/report src/pipeline
        src/review src/cli src/runner)
    add_subdirectory(${folder})
endforeach()

# Taking the whole archive makes a symbol that is defined twice a link error.
target_link_options(handtrace PRIVATE
    LINKER:--whole-archive $<TARGET_FILE:libhandtrace> LINKER:--no-whole-archive)

include(cmake/SharedLibrary.cmake)
include(cmake/Install.cmake)

# Tests and benchmarks are built one folder down.
set(CMAKE_BUILD_RPATH $ORIGIN/../plugins)
if(HANDTRACE_TESTS)
    enable_testing()
    add_subdirectory(tests)
    # Some tests call this plugin's inner parts.
    target_link_libraries(test_support PUBLIC handtrace-ffmpeg)
endif()
if(HANDTRACE_BENCH)
    add_subdirectory(bench)
endif()
