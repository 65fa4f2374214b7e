/* The eigenproblem of locally linear embedding. */
#ifndef HT_CLASSIFIERS_SPECTRUM_H
#define HT_CLASSIFIERS_SPECTRUM_H

#include "classifiers/rebuilding.h"

/* The `count` eigenvectors of (I - W)'(I - W) that follow the constant one, least eigenvalue first,
 * a row each, by place. `count` must be below the number of rows. Needs ht_linalg_load. */
ht_matrix *ht_best_rebuilt_vectors(const ht_rebuilding *rows, size_t count);

#endif
