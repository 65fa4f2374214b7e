/* The recursions of a hidden Markov model, on a block of sequences at once. Every array ends in a
 * dimension of HT_WALK_LANES, one for each sequence. */
#ifndef HT_CLASSIFIERS_WALK_KERNELS_H
#define HT_CLASSIFIERS_WALK_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

enum {
    HT_WALK_LANES = 16,
    HT_MAX_STATES = 16,
    HT_MAX_WALK_AXES = 3,
};

/* The log density of x is log_peak - |whitening (x - mean)|² / 2. `whitening` is lower triangular.
 */
typedef struct {
    float mean[HT_MAX_WALK_AXES], whitening[HT_MAX_WALK_AXES][HT_MAX_WALK_AXES], log_peak;
} ht_gaussian;

typedef struct {
    size_t steps; /* of the longest */
    int states, axes;
    float lengths[HT_WALK_LANES];
    float *values;    /* [step][axis] */
    float *emissions; /* [step][state], over the step's largest */
    float *log_peaks; /* [step]: the log of that largest */
} ht_walk_block;

typedef struct {
    void (*emit)(const ht_gaussian *gaussians, const ht_walk_block *block);
    /* `chances` is [from][to], with the chances of the first state as one more row. Gives in
     * `beliefs` [step][state] each state's chance given the steps so far, and in `scales` [step]
     * the chance of the step. */
    void (*forward)(const ht_walk_block *block, const float *chances, float *beliefs,
                    float *scales);
    /* Turns `beliefs` into the chances given all steps. `counts` has the shape of `chances`, and
     * receives how often each is expected to have been taken. */
    void (*backward)(const ht_walk_block *block, const float *chances, const float *scales,
                     float *beliefs, float *counts);
} ht_walk_kernels;

HT_DECLARE_KERNELS(ht_walk_kernels, ht_walk_kernel_table);

#endif
