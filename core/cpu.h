/* Run-time choice of vector kernels.
 *
 * A file named *_kernels.c is compiled once per instruction set (see core/vector.h) and defines one
 * table of function pointers, `const my_kernels HT_KERNEL_TABLE(ht_my_kernels)`. Its header says
 * `HT_DECLARE_KERNELS(my_kernels, ht_my_kernels)`, and callers take
 * `HT_SELECT_KERNELS(ht_my_kernels, ht_cpu_best_isa())` once, outside their loops. */
#ifndef HT_CORE_CPU_H
#define HT_CORE_CPU_H

typedef enum {
    HT_ISA_BASELINE, /* SSE2 or NEON */
    HT_ISA_AVX2,
    HT_ISA_AVX512,
} ht_isa;

/* The widest set that this processor has, capped by HANDTRACE_ISA=baseline|avx2 in the
 * environment. Every set below it runs too. */
ht_isa ht_cpu_best_isa(void);

#if defined(__x86_64__)
#define HT_DECLARE_KERNELS(type, name) extern const type name##_baseline, name##_avx2, name##_avx512
#define HT_SELECT_KERNELS(name, isa)                                                               \
    ((isa) == HT_ISA_AVX512 ? &name##_avx512                                                       \
     : (isa) == HT_ISA_AVX2 ? &name##_avx2                                                         \
                            : &name##_baseline)
#else
#define HT_DECLARE_KERNELS(type, name) extern const type name##_baseline
#define HT_SELECT_KERNELS(name, isa) ((void)(isa), &name##_baseline)
#endif

#endif
