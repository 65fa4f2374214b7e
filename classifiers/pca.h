#ifndef HT_CLASSIFIERS_PCA_H
#define HT_CLASSIFIERS_PCA_H

#include "core/matrix.h"

/* The principal axes of centred rows, a row each, the strongest first: `wanted` of them, or if that
 * is below 1, the fewest that explain more than that share of the variance. There is at least one,
 * and at most as many as rows or columns; those along which nothing varies are zeros. `shares`, if
 * not NULL, receives each one's share of the variance. Needs ht_linalg_load. */
ht_matrix *ht_principal_axes(const ht_matrix *centred, double wanted, double *shares);

/* Flips each row so that its largest entry is positive: an eigenvector's sign is arbitrary. */
void ht_settle_signs(ht_matrix *vectors);

#endif
