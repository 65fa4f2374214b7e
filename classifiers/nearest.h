/* Exact nearest neighbours by Euclidean distance. */
#ifndef HT_CLASSIFIERS_NEAREST_H
#define HT_CLASSIFIERS_NEAREST_H

#include "core/matrix.h"

typedef struct {
    double squared_distance;
    int row;
} ht_neighbour;

/* For each query, its `count` nearest of `rows`: the nearest first, and of equals the earlier. With
 * NULL `queries`, for each of `rows` its nearest others. There must be that many, and at least one.
 * Free it with g_free. */
ht_neighbour *ht_nearest_rows(const ht_matrix *rows, const ht_matrix *queries, size_t count,
                              int threads);

#endif
