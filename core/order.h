/* Order statistics, which filters, features, models and charts all need. No value may be NaN. */
#ifndef HT_CORE_ORDER_H
#define HT_CORE_ORDER_H

#include <stddef.h>

/* The quantile at `share` (0 to 1), interpolated linearly between ranks as NumPy does by default.
 * Reorders `values`. NaN when there are none. */
double ht_quantile(double *values, size_t count, double share);

/* Ascending, for qsort. */
int ht_compare_doubles(const void *first, const void *second);

#endif
