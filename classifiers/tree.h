/* Classification trees, grown on binned columns. */
#ifndef HT_CLASSIFIERS_TREE_H
#define HT_CLASSIFIERS_TREE_H

#include "classifiers/bins.h"
#include "core/random.h"

/* A row goes to node `next`, or to the one after it when its value is above the threshold. A leaf
 * leads to itself. Node 0 is the root. */
typedef struct {
    double threshold;
    uint32_t next;
    uint16_t column;
    uint16_t label; /* of a leaf */
} ht_tree_node;

/* Scratch memory for growing one tree after another. Borrows `bins` and `classes`. */
typedef struct ht_tree_grower ht_tree_grower;
ht_tree_grower *ht_tree_grower_new(const ht_bins *bins, const int *classes, int class_count,
                                   int leaf_weight, ht_random *random);
void ht_tree_grower_free(ht_tree_grower *grower);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_tree_grower, ht_tree_grower_free)

/* Each row counts `weights[row]` times. Adds each split's fall in impurity to its column in
 * `impurity`. Free the tree with g_free. */
ht_tree_node *ht_tree_grow(ht_tree_grower *grower, const int *weights, double *impurity);

/* Adds `vote` to the class that the tree gives each row, in `votes` (rows by classes). */
void ht_tree_vote(const ht_tree_node *tree, const ht_matrix *rows, double vote, ht_matrix *votes);

#endif
