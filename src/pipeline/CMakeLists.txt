pkg_check_modules(WEBP REQUIRED IMPORTED_TARGET GLOBAL libwebp)
ht_module(pipeline PkgConfig::JANSSON PkgConfig::WEBP)
file(GLOB parts CONFIGURE_DEPENDS */*.c)
target_sources(ht_pipeline PRIVATE ${parts})

# The version of cached results is derived from the sources, so that nobody has to raise a number.
foreach(folder cmake core filters datasets trackers classifiers include src)
    list(APPEND patterns ${folder}/*.[ch] ${folder}/*.cpp ${folder}/*.cmake ${folder}/*.txt)
endforeach()
list(TRANSFORM patterns PREPEND ${PROJECT_SOURCE_DIR}/)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} ${patterns})
list(JOIN sources "\n" lines)
set(listing ${CMAKE_CURRENT_BINARY_DIR}/sources.txt)
file(CONFIGURE OUTPUT ${listing} CONTENT "${lines}\n")
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
pkg_get_variable(decoders libavcodec pcfiledir)
file(SHA1 ${decoders}/libavcodec.pc decoders)
string(SHA1 tools "${PROJECT_VERSION} ${CMAKE_SYSTEM_PROCESSOR} ${CMAKE_C_COMPILER_ID} \
${CMAKE_C_COMPILER_VERSION} ${CMAKE_BUILD_TYPE} ${CMAKE_C_FLAGS} ${decoders}")
add_custom_command(OUTPUT build_digest.c DEPENDS ${sources} ${listing} VERBATIM
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -DLIST=${listing} -DTOOLS=${tools}
        -DOUTPUT=build_digest.c -P ${PROJECT_SOURCE_DIR}/cmake/SourceDigest.cmake)
target_sources(ht_pipeline PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/build_digest.c)
