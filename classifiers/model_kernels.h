#ifndef HT_CLASSIFIERS_MODEL_KERNELS_H
#define HT_CLASSIFIERS_MODEL_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

enum {
    HT_SPLIT_LANES = 8, /* columns whose splits are sought at once */
    HT_RBF_BLOCK = 64,  /* points whose distances are taken at once */
};

/* Per lane. A split's purity is, summed over both sides, the squared class weights over the side's
 * weight: the higher, the lower the Gini impurity. 0 where no split is allowed. */
typedef struct {
    float purity[HT_SPLIT_LANES];
    int last_left_bin[HT_SPLIT_LANES];
} ht_splits;

typedef struct {
    /* Finds each lane's purest split, the first of equals, with `least_weight` (1 or more) on both
     * sides. `histogram` is [bin][class][lane], and is left zeroed. `totals` is per class. */
    void (*best_splits)(float *histogram, int bin_count, int class_count, const float *totals,
                        float least_weight, ht_splits *splits);
    /* exp(-gamma * squared distance) from `point` to each of `blocks`, which is
     * [block][column][HT_RBF_BLOCK]. */
    void (*rbf)(const float *point, const float *blocks, size_t block_count, size_t columns,
                float gamma, float *similarities);
} ht_model_kernels;

HT_DECLARE_KERNELS(ht_model_kernels, ht_model_kernel_table);

#endif
