/* Columns are measured from the median, so that one wild value cannot round the others into each
 * other. */
#include "classifiers/scaling.h"

#include "core/order.h"

#include <float.h>
#include <math.h>

static ht_column_scale scale_of(double *present, size_t present_count, size_t count) {
    if (present_count == 0)
        return (ht_column_scale){0};
    double median = ht_quantile(present, present_count, 0.5), reach = 0;
    for (size_t i = 0; i < present_count; i++)
        reach = MAX(reach, fabs(present[i] - median));
    /* Standardising would blow mere rounding error up into a feature. */
    if (reach <= 4 * DBL_EPSILON * fabs(median))
        return (ht_column_scale){median, 0};
    double sum = 0, squares = 0;
    for (size_t i = 0; i < present_count; i++) {
        double share = (present[i] - median) / reach;
        sum += share;
        squares += share * share;
    }
    double mean = sum / (double)count;
    return (ht_column_scale){median, reach * sqrt(squares / (double)count - mean * mean)};
}

ht_column_scale *ht_scales_fit(const ht_matrix *table, const int *rows, size_t count) {
    ht_column_scale *scales = g_new(ht_column_scale, table->columns);
    g_autofree double *present = g_new(double, count);
    for (size_t column = 0; column < table->columns; column++) {
        size_t present_count = 0;
        for (size_t i = 0; i < count; i++) {
            present[present_count] = HT_AT(table, rows ? (size_t)rows[i] : i, column);
            present_count += !isnan(present[present_count]);
        }
        scales[column] = scale_of(present, present_count, count);
    }
    return scales;
}

ht_matrix *ht_scales_apply(const ht_column_scale *scales, const ht_matrix *table, const int *rows,
                           size_t count) {
    ht_matrix *scaled = ht_matrix_new(count, table->columns);
    for (size_t i = 0; i < count; i++)
        for (size_t column = 0; column < table->columns; column++) {
            double value = HT_AT(table, rows ? (size_t)rows[i] : i, column);
            if (!isnan(value))
                HT_AT(scaled, i, column) =
                    ht_scaled(value, scales[column].median, scales[column].deviation);
        }
    return scaled;
}
