/* The values that a model was trained on, so that new ones can be told to lie outside them. */
#ifndef HT_CLASSIFIERS_RANGES_H
#define HT_CLASSIFIERS_RANGES_H

#include "core/matrix.h"

#include <stdbool.h>

/* Of one column. All 0 when it was always missing. */
typedef struct {
    double lowest, highest;
    double usual_low, usual_high; /* the 1st and 99th percentiles */
} ht_range;

ht_range ht_range_of(const ht_matrix *table, size_t column);

/* NaN when the column has no values. */
double ht_column_median(const ht_matrix *table, size_t column);

/* A column that did not vary means nothing to a model, so none of its values is far or shifted. */
static inline bool ht_range_varies(const ht_range *range) {
    return range->lowest < range->highest;
}

/* Outside all that was seen, and further from the usual values than they spread. */
bool ht_range_is_far(const ht_range *range, double value);

/* Whether the median of new values is not a usual value. */
bool ht_range_is_shifted(const ht_range *range, double median);

#endif
