# The program, plugins/ and models/ stand side by side, in the build folder and when installed.
file(GLOB models CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/models/*.tflite)
foreach(model ${models})
    get_filename_component(name ${model} NAME)
    configure_file(${model} models/${name} COPYONLY)
endforeach()
configure_file(cmake/models-notice.txt models/NOTICE COPYONLY)

set(home lib/handtrace)
set_target_properties(handtrace PROPERTIES INSTALL_RPATH $ORIGIN/plugins)
install(TARGETS handtrace DESTINATION ${home})
install(DIRECTORY ${PROJECT_BINARY_DIR}/plugins ${PROJECT_BINARY_DIR}/models DESTINATION ${home})
install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${home}/models RENAME LICENSE
    OPTIONAL)

file(CREATE_LINK ../${home}/handtrace ${PROJECT_BINARY_DIR}/CMakeFiles/handtrace-link SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/CMakeFiles/handtrace-link DESTINATION bin RENAME handtrace)
