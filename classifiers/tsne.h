#ifndef HT_CLASSIFIERS_TSNE_H
#define HT_CLASSIFIERS_TSNE_H

#include "core/matrix.h"

/* 30, or less where that would make every row a neighbour of every other. */
double ht_tsne_perplexity(size_t rows);

/* A place in the plane for each of 4 or more rows, with nothing missing. It cannot place further
 * rows, so it serves for pictures only. Time grows as the square of the rows. The result is the
 * same for any `threads`. Needs ht_linalg_load. */
ht_matrix *ht_tsne(const ht_matrix *rows, int threads);

#endif
