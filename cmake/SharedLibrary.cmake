# libhandtrace.so: the same objects as the program's, exporting what the public headers declare.
file(GLOB HT_PUBLIC_HEADERS CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/include/handtrace/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${HT_PUBLIC_HEADERS})
foreach(header ${HT_PUBLIC_HEADERS})
    file(READ ${header} text)
    string(REGEX MATCHALL "ht_[a-z_]+\\(" functions "${text}")
    list(APPEND exported ${functions})
endforeach()
list(TRANSFORM exported REPLACE "\\($" "")
set(version_script ${PROJECT_BINARY_DIR}/CMakeFiles/exports.map)
file(CONFIGURE OUTPUT ${version_script} CONTENT "{ global: ${exported}; local: *; };\n")
list(TRANSFORM exported PREPEND LINKER:--require-defined= OUTPUT_VARIABLE required)

add_library(handtrace_shared SHARED $<TARGET_OBJECTS:ht_core>)
target_link_libraries(handtrace_shared PRIVATE libhandtrace)
add_dependencies(handtrace_shared handtrace-runner)
target_link_options(handtrace_shared PRIVATE LINKER:--version-script=${version_script} ${required}
    $<$<NOT:$<BOOL:${HANDTRACE_SANITIZE}>>:LINKER:--no-undefined>)
# Raise SOVERSION when a program built against the last release would break.
set_target_properties(handtrace_shared PROPERTIES OUTPUT_NAME handtrace EXPORT_NAME handtrace
    VERSION ${PROJECT_VERSION} SOVERSION 0 LINK_DEPENDS ${version_script} LINKER_LANGUAGE C)
