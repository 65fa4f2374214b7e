/* Splits of binned columns by sums of targets or of gradients. */
#ifndef HT_CLASSIFIERS_SUM_KERNELS_H
#define HT_CLASSIFIERS_SUM_KERNELS_H

#include "classifiers/bins.h"
#include "core/cpu.h"

enum {
    HT_SUM_LANES = 16 /* columns that are summed at once */
};

typedef struct {
    float score; /* the higher the better; 0 where no split is allowed */
    int column, last_left_code;
} ht_sum_split;

/* A node of a regression tree. */
typedef struct {
    const ht_bins *bins;
    const uint32_t *rows;
    size_t count;
    /* `width` for each of `rows`: its weight, then its weighted targets less the node's means. */
    const float *values;
    size_t width; /* from ht_sum_width */
    float weight, least_weight;
} ht_sum_node;

static inline size_t ht_sum_width(size_t outputs) {
    return outputs < 2 ? 2 : outputs < 4 ? 4 : (outputs / 8 + 1) * 8;
}

/* The loss's second derivative, and its first with the sign turned. */
typedef struct {
    float curvature, pull;
} ht_gradient;

typedef struct {
    ht_gradient cells[HT_BINS][HT_SUM_LANES];
} ht_gradient_histogram;

typedef struct {
    /* Replaces `best` if one of up to HT_SUM_LANES columns lowers the squared error by more.
     * `histogram` has room for [lane][bin][width], and is given and left zeroed. */
    void (*split_targets)(const ht_sum_node *node, const int *columns, int lanes, float *histogram,
                          ht_sum_split *best);
    /* `codes` has HT_SUM_LANES for each row, and `gradients` one for each of `rows`. Only the first
     * `lanes` need to be summed. */
    void (*sum_gradients)(const uint8_t *codes, const uint32_t *rows, const ht_gradient *gradients,
                          size_t count, size_t lanes, ht_gradient_histogram *histogram);
    void (*subtract)(ht_gradient_histogram *whole, const ht_gradient_histogram *part);
    /* The highest sum over both sides of pull^2 / (curvature + 1), with a curvature of 1 or more on
     * each; of equals, the first. The column is the lane. */
    ht_sum_split (*split_gradients)(const ht_gradient_histogram *histogram, ht_gradient total);
} ht_sum_kernels;

HT_DECLARE_KERNELS(ht_sum_kernels, ht_sum_kernel_table);

#endif
