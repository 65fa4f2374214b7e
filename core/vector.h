/* Vectors as wide as the instruction set being compiled for. For *_kernels.c files only. */
#ifndef HT_CORE_VECTOR_H
#define HT_CORE_VECTOR_H

#include <glib.h>
#include <stdint.h>
#include <string.h>

#define HT_KERNEL_TABLE(name) G_PASTE(name##_, HT_KERNEL_ISA)

#if defined(__AVX512F__)
#define HT_VECTOR_BYTES 64
#elif defined(__AVX2__)
#define HT_VECTOR_BYTES 32
#else
#define HT_VECTOR_BYTES 16
#endif

enum {
    HT_FLOAT_LANES = HT_VECTOR_BYTES / sizeof(float),
    HT_DOUBLE_LANES = HT_VECTOR_BYTES / sizeof(double),
};

typedef float ht_floats __attribute__((vector_size(HT_VECTOR_BYTES)));
typedef double ht_doubles __attribute__((vector_size(HT_VECTOR_BYTES)));
/* Also the masks that comparing floats and doubles gives: all bits set where true. */
typedef int32_t ht_ints __attribute__((vector_size(HT_VECTOR_BYTES)));
typedef int64_t ht_longs __attribute__((vector_size(HT_VECTOR_BYTES)));

/* Loads and stores need no alignment. */
static inline ht_floats ht_load_floats(const float *source) {
    ht_floats value;
    memcpy(&value, source, sizeof value);
    return value;
}

static inline ht_doubles ht_load_doubles(const double *source) {
    ht_doubles value;
    memcpy(&value, source, sizeof value);
    return value;
}

static inline void ht_store_floats(float *target, ht_floats value) {
    memcpy(target, &value, sizeof value);
}

static inline void ht_store_doubles(double *target, ht_doubles value) {
    memcpy(target, &value, sizeof value);
}

static inline ht_floats ht_select_floats(ht_ints mask, ht_floats if_true, ht_floats if_false) {
    return (ht_floats)((mask & (ht_ints)if_true) | (~mask & (ht_ints)if_false));
}

static inline ht_doubles ht_select_doubles(ht_longs mask, ht_doubles if_true, ht_doubles if_false) {
    return (ht_doubles)((mask & (ht_longs)if_true) | (~mask & (ht_longs)if_false));
}

static inline ht_floats ht_abs_floats(ht_floats value) {
    return (ht_floats)((ht_ints)value & INT32_MAX);
}

static inline ht_doubles ht_abs_doubles(ht_doubles value) {
    return (ht_doubles)((ht_longs)value & INT64_MAX);
}

/* exp(-x) for x >= 0, as a power of two times a Taylor series of the remainder. */
static inline ht_floats ht_exp_of_negative(ht_floats x) {
    const ht_floats farthest = (ht_floats){0} + 60; /* stays clear of slow subnormal numbers */
    x = ht_select_floats(x < farthest, x, farthest);
    ht_ints halvings = __builtin_convertvector(x * (float)(1 / G_LN2) + 0.5F, ht_ints);
    ht_floats rest = __builtin_convertvector(halvings, ht_floats) * (float)G_LN2 - x;
    ht_floats series = (ht_floats){0} + 1;
    for (int term = 7; term > 0; term--)
        series = 1 + series * (rest * (1 / (float)term));
    return (ht_floats)((ht_ints)series - (halvings << 23));
}

static inline float ht_sum_floats(ht_floats value) {
    float sum = 0;
    for (int lane = 0; lane < HT_FLOAT_LANES; lane++)
        sum += value[lane];
    return sum;
}

static inline double ht_sum_doubles(ht_doubles value) {
    double sum = 0;
    for (int lane = 0; lane < HT_DOUBLE_LANES; lane++)
        sum += value[lane];
    return sum;
}

#endif
