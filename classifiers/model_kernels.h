#ifndef HT_CLASSIFIERS_MODEL_KERNELS_H
#define HT_CLASSIFIERS_MODEL_KERNELS_H

#include "core/cpu.h"

#include <stdbool.h>
#include <stddef.h>

enum {
    HT_SPLIT_LANES = 8,  /* columns whose splits are sought at once */
    HT_POINT_BLOCK = 64, /* points whose distances are taken at once */
    HT_ROWS_AT_ONCE = 4, /* that share each load of those points */
};

/* Per lane. A split's purity is, summed over both sides, the squared class weights over the side's
 * weight: the higher, the lower the Gini impurity. 0 where no split is allowed. */
typedef struct {
    float purity[HT_SPLIT_LANES];
    int last_left_bin[HT_SPLIT_LANES];
} ht_splits;

typedef enum {
    HT_LIKENESS_RBF,        /* exp(-gamma * squared distance) */
    HT_LIKENESS_LINEAR,     /* the dot product */
    HT_LIKENESS_POLYNOMIAL, /* (gamma * dot product + offset) ^ degree */
    HT_LIKENESS_SIGMOID,    /* tanh(gamma * dot product + offset) */
    HT_LIKENESS_DISTANCE,   /* the squared distance */
} ht_likeness_kind;

typedef struct {
    ht_likeness_kind kind;
    float gamma, offset;
    int degree;
} ht_likeness;

typedef double (*ht_dot_product)(const double *first, const double *second, size_t count);

typedef struct {
    /* Finds each lane's purest split, the first of equals, with `least_weight` (1 or more) on both
     * sides. `histogram` is [bin][class][lane], and is left zeroed. `totals` is per class. */
    void (*best_splits)(float *histogram, int bin_count, int class_count, const float *totals,
                        float least_weight, ht_splits *splits);
    /* Compares `point` with each of `blocks`, which is [block][column][HT_POINT_BLOCK]. */
    void (*compare)(const float *point, const float *blocks, size_t block_count, size_t columns,
                    const ht_likeness *likeness, float *results);
    /* The same for HT_ROWS_AT_ONCE rows, one after another, whose results lie `stride` apart. */
    void (*compare_several)(const float *rows, const float *blocks, size_t block_count,
                            size_t columns, const ht_likeness *likeness, float *results,
                            size_t stride);
    ht_dot_product dot;
    double (*mixed_dot)(const double *first, const float *second, size_t count);
    /* Whether no value is NaN, or further than `limit` from 0. */
    bool (*are_within)(const double *values, size_t count, double limit);
    /* The places of the `wanted` (1 to `count`) least values, least and then earliest first. */
    void (*least)(const float *values, int count, int wanted, int *places);
    void (*add_scaled)(double *sums, double scale, const float *values, size_t count);
    /* Each value lies between 0 and its limit. Gives the objective's slope if the value rises, and
     * if it falls; infinity where it cannot. */
    void (*open_slopes)(const double *values, const double *limits, const double *gradient,
                        size_t count, float *rises, float *falls);
} ht_model_kernels;

HT_DECLARE_KERNELS(ht_model_kernels, ht_model_kernel_table);

static inline const ht_model_kernels *ht_best_model_kernels(void) {
    return HT_SELECT_KERNELS(ht_model_kernel_table, ht_cpu_best_isa());
}

#endif
