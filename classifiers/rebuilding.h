/* The sparse matrix I - W, where W rebuilds each row from its neighbours. Its columns are put in an
 * order that keeps (I - W)'(I - W) close to the diagonal, which makes that quick to factorise. */
#ifndef HT_CLASSIFIERS_REBUILDING_H
#define HT_CLASSIFIERS_REBUILDING_H

#include "classifiers/nearest.h"

typedef struct {
    int *place_of;      /* each row's place in that order */
    ht_matrix *factors; /* for each row: 1, then minus its neighbours' weights */
    int *terms;         /* the place that each of `factors` belongs to */
    int *ends;          /* of the product's band, for ht_banded_cholesky */
} ht_rebuilding;

/* `weights` has a row for each row, and a column for each of its neighbours. */
ht_rebuilding ht_rebuilding_make(const ht_neighbour *neighbours, const ht_matrix *weights);
void ht_rebuilding_clear(ht_rebuilding *rebuilding);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_rebuilding, ht_rebuilding_clear)

#endif
