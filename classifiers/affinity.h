/* How strongly t-SNE ties each row to its neighbours. */
#ifndef HT_CLASSIFIERS_AFFINITY_H
#define HT_CLASSIFIERS_AFFINITY_H

#include "classifiers/embedding_kernels.h"
#include "core/matrix.h"

typedef struct {
    /* The row at each place. Rows with about as many links share a block, so little is padding. */
    int *rows;
    ht_links *blocks; /* their `others` are places; weights are symmetric, and sum to 1 */
    size_t block_count;
} ht_affinities;

ht_affinities ht_affinities_make(const ht_matrix *rows, double perplexity, int threads);
void ht_affinities_clear(ht_affinities *affinities);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_affinities, ht_affinities_clear)

#endif
