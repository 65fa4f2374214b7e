#ifndef HT_CLASSIFIERS_PCA_H
#define HT_CLASSIFIERS_PCA_H

#include "core/matrix.h"

/* Each row's place along the first `count` principal axes, and in `shares` their shares of the
 * variance. Both are 0 for axes along which nothing varies. Needs ht_linalg_load. */
ht_matrix *ht_principal_scores(const ht_matrix *rows, size_t count, double *shares);

/* Flips each row so that its largest entry is positive: an eigenvector's sign is arbitrary. */
void ht_settle_signs(ht_matrix *vectors);

#endif
