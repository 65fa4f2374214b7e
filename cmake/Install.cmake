# An installed tree can be moved as a whole: every part finds the others by relative paths.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

# The models lie beside plugins/, in the build folder and when installed.
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.tflite)
foreach(model ${models})
    get_filename_component(name ${model} NAME)
    configure_file(${model} models/${name} COPYONLY)
endforeach()
configure_file(cmake/models-notice.txt models/NOTICE COPYONLY)

set(home ${CMAKE_INSTALL_LIBDIR}/handtrace)
file(RELATIVE_PATH from_program_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(handtrace PROPERTIES
    INSTALL_RPATH $ORIGIN/${from_program_to_library}/handtrace/plugins)
set_target_properties(handtrace_shared PROPERTIES INSTALL_RPATH $ORIGIN/handtrace/plugins)
get_property(plugins GLOBAL PROPERTY HT_PLUGINS)

install(TARGETS handtrace)
install(TARGETS handtrace_shared EXPORT handtrace INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS ${plugins} DESTINATION ${home}/plugins)
install(DIRECTORY ${PROJECT_BINARY_DIR}/models DESTINATION ${home})
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${home}/models RENAME LICENSE
    OPTIONAL)
install(FILES ${HT_PUBLIC_HEADERS} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/handtrace)

file(RELATIVE_PATH from_library_to_headers
    ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/handtrace.pc.in CMakeFiles/handtrace.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/handtrace.pc
    DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/handtrace)
write_basic_package_version_file(CMakeFiles/handtrace-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(EXPORT handtrace NAMESPACE handtrace:: FILE handtrace-config.cmake DESTINATION ${package})
install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/handtrace-config-version.cmake
    DESTINATION ${package})

add_custom_command(OUTPUT handtrace.1 DEPENDS handtrace VERBATIM
    COMMAND handtrace --manual > handtrace.1)
add_custom_target(manual ALL DEPENDS handtrace.1)
install(FILES ${PROJECT_BINARY_DIR}/handtrace.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES packaging/completion.bash RENAME handtrace
    DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md CHANGELOG.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR} PATTERN __pycache__ EXCLUDE)
