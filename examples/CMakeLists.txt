# A project of its own, built against an installed handtrace.
cmake_minimum_required(VERSION 3.22)
project(handtrace_examples LANGUAGES C)

find_package(handtrace 0.4 REQUIRED)

foreach(example run_study stream_grasp)
    add_executable(${example} ${example}.c)
    target_link_libraries(${example} PRIVATE handtrace::handtrace)
endforeach()
