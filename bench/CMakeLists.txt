# Each NAME.c times the library for the Python benchmark of the same subject, as build/bench/NAME.
file(GLOB programs CONFIGURE_DEPENDS *.c)
foreach(program ${programs})
    get_filename_component(name ${program} NAME_WE)
    add_executable(bench_${name} ${program})
    target_link_libraries(bench_${name} PRIVATE libhandtrace)
    set_target_properties(bench_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
