file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(handtrace ${sources})
target_link_libraries(handtrace PRIVATE libhandtrace)
set_target_properties(handtrace PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
