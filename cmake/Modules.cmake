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
target_link_libraries(ht_common INTERFACE PkgConfig::GLIB m)

function(ht_add_objects target sources libraries)
    add_library(${target} OBJECT ${sources})
    target_link_libraries(${target} PUBLIC ht_common ${libraries})
    target_link_libraries(libhandtrace PUBLIC ${target})
endfunction()

# ht_module(NAME [LIBRARY...]): the C files of the current folder, as one part of libhandtrace.
function(ht_module name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
    file(GLOB_RECURSE kernels CONFIGURE_DEPENDS *_kernels.c)
    list(FILTER sources EXCLUDE REGEX "_kernels\\.c$")
    ht_add_objects(ht_${name} "${sources}" "${ARGN}")
    if(kernels)
        foreach(isa ${HT_ISAS})
            ht_add_objects(ht_${name}_${isa} "${kernels}" "${ARGN}")
            target_compile_definitions(ht_${name}_${isa} PRIVATE HT_KERNEL_ISA=${isa})
            target_compile_options(ht_${name}_${isa} PRIVATE
                -ffp-contract=fast -fno-trapping-math -fopenmp-simd ${HT_FLAGS_${isa}})
        endforeach()
    endif()
endfunction()
