# Instruction sets that every *_kernels.c file is built for; core/cpu.h picks one at run time.
set(HT_ISAS baseline)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
    list(APPEND HT_ISAS avx2 avx512)
    set(HT_FLAGS_avx2 -mavx2 -mfma -mbmi2 -mpopcnt)
    set(HT_FLAGS_avx512 ${HT_FLAGS_avx2} -mavx512f -mavx512vl -mavx512bw -mavx512dq
        -mprefer-vector-width=512)
endif()

add_library(ht_common INTERFACE)
target_include_directories(ht_common INTERFACE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(ht_common INTERFACE PkgConfig::GLIB m ${CMAKE_DL_LIBS})

# Programs find the plugins by a run path relative to themselves. It must be an RPATH, not a
# RUNPATH, since under AddressSanitizer it is not the program that calls dlopen.
set(CMAKE_BUILD_RPATH $ORIGIN/plugins)
add_link_options(LINKER:--disable-new-dtags)

function(ht_add_objects owner target sources libraries)
    add_library(${target} OBJECT ${sources})
    target_link_libraries(${target} PUBLIC ht_common ${libraries})
    target_link_libraries(${owner} PUBLIC ${target})
endfunction()

function(ht_add_folder owner name libraries)
    file(GLOB sources CONFIGURE_DEPENDS *.c *.cpp)
    file(GLOB kernels CONFIGURE_DEPENDS *_kernels.c)
    list(FILTER sources EXCLUDE REGEX "_kernels\\.c$")
    ht_add_objects(${owner} ht_${name} "${sources}" "${libraries}")
    if(kernels)
        foreach(isa ${HT_ISAS})
            ht_add_objects(${owner} ht_${name}_${isa} "${kernels}" "${libraries}")
            target_compile_definitions(ht_${name}_${isa} PRIVATE HT_KERNEL_ISA=${isa})
            target_compile_options(ht_${name}_${isa} PRIVATE
                -ffp-contract=fast -fno-trapping-math -fopenmp-simd ${HT_FLAGS_${isa}})
        endforeach()
    endif()
endfunction()

# ht_module(NAME [LIBRARY...]): the sources of the current folder, as one part of libhandtrace.
function(ht_module name)
    ht_add_folder(libhandtrace ${name} "${ARGN}")
endfunction()

# ht_plugin(NAME [LIBRARY...]): the same, as a plugin for core/plugin.h. It may call core/, of which
# it holds a private copy, and no other folder.
function(ht_plugin name)
    add_library(handtrace-${name} SHARED)
    ht_add_folder(handtrace-${name} ${name} "${ARGN}")
    target_link_libraries(handtrace-${name} PRIVATE ht_core_archive)
    target_link_options(handtrace-${name} PRIVATE LINKER:--exclude-libs,ALL
        $<$<NOT:$<BOOL:${HANDTRACE_SANITIZE}>>:LINKER:--no-undefined>)
    set_target_properties(handtrace-${name} PROPERTIES
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/plugins BUILD_RPATH "")
    add_dependencies(libhandtrace handtrace-${name})
    set_property(GLOBAL APPEND PROPERTY HT_PLUGINS handtrace-${name})
endfunction()
