/* The per-sample work of aligning a cut-out with a picture. */
#ifndef HT_TRACKERS_ALIGNMENT_H
#define HT_TRACKERS_ALIGNMENT_H

#include "trackers/layers.h"

/* What one step of alignment solves for. Shifts are in samples; growth and turn are in samples at
 * the patch's edge. */
enum {
    HT_SHIFT_ACROSS,
    HT_SHIFT_DOWN,
    HT_GROWTH,
    HT_TURN,
    HT_GAIN,
    HT_UNKNOWNS
};

/* The lower triangle of the matrix, with the right-hand side as one more row. */
typedef struct {
    double at[HT_UNKNOWNS + 1][HT_UNKNOWNS];
} ht_normal_equations;

/* Weighted sums of products of gradient components: across by across, the mean of the two mixed
 * products, and down by down. */
typedef struct {
    float across, mixed, down;
} ht_edge_tensor;

typedef struct {
    ht_edge_tensor first, second, between;
} ht_edge_sums;

typedef struct {
    /* What the layers would look like in this shot, and the squared difference from what is seen.
     */
    void (*compose)(const ht_layers *layers, const ht_shot *shot, float gain, ht_picture *model,
                    ht_patch *misfit);
    /* weight = support / (1 + misfit / tolerance)^2. Gives the mean misfit under those weights. */
    float (*weigh)(const ht_patch *support, const ht_patch *misfit, float tolerance,
                   ht_patch *weight);
    /* Adds one plane's share of the weighted least-squares problem. The patch's outermost samples
     * must have no weight, here and below. */
    void (*accumulate)(const ht_patch *seen, const ht_patch *model, const ht_patch *figure,
                       const ht_patch *weight, ht_normal_equations *equations);
    /* Adds to `sums`. */
    void (*compare_edges)(const ht_patch *first, const ht_patch *second, const ht_patch *weight,
                          ht_edge_sums *sums);
    void (*subtract)(const ht_patch *first, const ht_patch *second, ht_patch *difference);
} ht_alignment_kernel_table;

HT_DECLARE_KERNELS(ht_alignment_kernel_table, ht_alignment_kernels);

#endif
