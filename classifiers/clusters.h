/* Features that are near-copies of each other. */
#ifndef HT_CLASSIFIERS_CLUSTERS_H
#define HT_CLASSIFIERS_CLUSTERS_H

#include "core/matrix.h"

/* Per column, the first column of its cluster. Free it with g_free. */
int *ht_correlated_clusters(const ht_matrix *features);

#endif
