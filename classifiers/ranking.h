/* Rows in the order of one column's values. */
#ifndef HT_CLASSIFIERS_RANKING_H
#define HT_CLASSIFIERS_RANKING_H

#include "core/matrix.h"

#include <stdint.h>

typedef struct {
    uint64_t key; /* equal for equal values */
    size_t row;
} ht_keyed_row;

/* `items` has room for twice the rows, and receives them in its first half. Equal values keep
 * the order of their rows, and NaN goes to either end. */
void ht_sort_column(const ht_matrix *values, size_t column, ht_keyed_row *items);

#endif
