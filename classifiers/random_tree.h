/* The trees of a random forest, grown on binned columns. */
#ifndef HT_CLASSIFIERS_RANDOM_TREE_H
#define HT_CLASSIFIERS_RANDOM_TREE_H

#include "classifiers/bins.h"
#include "classifiers/tree.h"
#include "core/random.h"

/* Scratch memory for growing one tree after another. Borrows `bins` and `classes`. A
 * `max_depth` of 0 is no limit. */
typedef struct ht_tree_grower ht_tree_grower;
ht_tree_grower *ht_tree_grower_new(const ht_bins *bins, const int *classes, int class_count,
                                   int leaf_weight, int max_depth, ht_random *random);
void ht_tree_grower_free(ht_tree_grower *grower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_tree_grower, ht_tree_grower_free)

/* Each row counts `weights[row]` times. Adds each split's fall in impurity to its column in
 * `impurity`. */
ht_tree *ht_tree_grow(ht_tree_grower *grower, const int *weights, double *impurity);

#endif
