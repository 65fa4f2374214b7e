#include "core/cpu.h"

#include <glib.h>

static ht_isa hardware_isa(void) {
#if defined(__x86_64__)
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma") ||
        !__builtin_cpu_supports("bmi2"))
        return HT_ISA_BASELINE;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512dq"))
        return HT_ISA_AVX512;
    return HT_ISA_AVX2;
#else
    return HT_ISA_BASELINE;
#endif
}

ht_isa ht_cpu_best_isa(void) {
    const char *cap = g_getenv("HANDTRACE_ISA");
    ht_isa best = hardware_isa();
    if (g_strcmp0(cap, "baseline") == 0)
        return HT_ISA_BASELINE;
    return g_strcmp0(cap, "avx2") == 0 ? MIN(best, HT_ISA_AVX2) : best;
}
