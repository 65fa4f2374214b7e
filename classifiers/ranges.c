#include "classifiers/ranges.h"

#include "core/order.h"

#include <math.h>

/* The caller frees them. */
static double *present_values(const ht_matrix *table, size_t column, size_t *count) {
    double *values = g_new(double, table->rows);
    *count = 0;
    for (size_t row = 0; row < table->rows; row++)
        if (!isnan(HT_AT(table, row, column)))
            values[(*count)++] = HT_AT(table, row, column);
    return values;
}

ht_range ht_range_of(const ht_matrix *table, size_t column) {
    size_t count = 0;
    g_autofree double *values = present_values(table, column, &count);
    if (count == 0)
        return (ht_range){0};
    return (ht_range){ht_quantile(values, count, 0), ht_quantile(values, count, 1),
                      ht_quantile(values, count, 0.01), ht_quantile(values, count, 0.99)};
}

double ht_column_median(const ht_matrix *table, size_t column) {
    size_t count = 0;
    g_autofree double *values = present_values(table, column, &count);
    return ht_quantile(values, count, 0.5);
}

bool ht_range_is_far(const ht_range *range, double value) {
    double spread = range->usual_high - range->usual_low;
    return ht_range_varies(range) && (value < MIN(range->lowest, range->usual_low - spread) ||
                                      value > MAX(range->highest, range->usual_high + spread));
}

bool ht_range_is_shifted(const ht_range *range, double median) {
    return ht_range_varies(range) && (median < range->usual_low || median > range->usual_high);
}
