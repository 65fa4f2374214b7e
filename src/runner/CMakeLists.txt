add_executable(handtrace-runner main.c)
target_link_libraries(handtrace-runner PRIVATE libhandtrace)
set_target_properties(handtrace-runner PROPERTIES BUILD_RPATH $ORIGIN INSTALL_RPATH $ORIGIN
    RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins)
set_property(GLOBAL APPEND PROPERTY HT_PLUGINS handtrace-runner)
