#ifndef HT_CLASSIFIERS_EMBEDDING_KERNELS_H
#define HT_CLASSIFIERS_EMBEDDING_KERNELS_H

#include "core/cpu.h"

#include <stddef.h>

enum {
    HT_DISTANCE_QUERIES = 4, /* points from which distances are taken at once */
    HT_DISTANCE_BLOCK = 16,  /* and those to which they are taken */
    HT_FORCE_BLOCK = 32,     /* points whose forces are summed at once */
};

/* Places in a t-SNE picture, padded to whole blocks. */
typedef struct {
    float *x, *y;
    size_t count;
} ht_places;

/* The neighbours of a block of points, [link][HT_FORCE_BLOCK], padded with weights of 0. */
typedef struct {
    int *others;
    float *weights;
    size_t length;
} ht_links;

/* With q = 1 / (1 + squared distance) and d = own place - other's place, for each of a block. */
typedef struct {
    float pull_x[HT_FORCE_BLOCK], pull_y[HT_FORCE_BLOCK]; /* weight * q * d, over its links */
    float push_x[HT_FORCE_BLOCK], push_y[HT_FORCE_BLOCK]; /* q * q * d, over all points */
    float closeness[HT_FORCE_BLOCK];                      /* q, over all points and itself */
} ht_forces;

typedef struct {
    /* `blocks` is [block][column][HT_DISTANCE_BLOCK]; `squares` is [query][block][point]. */
    void (*squared_distances)(const double *const queries[HT_DISTANCE_QUERIES],
                              const double *blocks, size_t block_count, size_t columns,
                              double *squares);
    void (*forces)(const ht_places *places, size_t block, const ht_links *links, ht_forces *forces);
} ht_embedding_kernels;

HT_DECLARE_KERNELS(ht_embedding_kernels, ht_embedding_kernel_table);

#endif
