#include "report/contrast.h"

#include "core/order.h"
#include "plot/markup.h"

#include <math.h>
#include <string.h>

enum {
    MOST_LEADING = 3,
    MOST_DIGITS = 9
};

size_t ht_leading_feature_count(const ht_evaluation *evaluation) {
    const ht_feature_importance *ranking = evaluation->importance;
    size_t count = 0, most = MIN(MOST_LEADING, evaluation->feature_count);
    while (ranking && evaluation->verdict == HT_VERDICT_TOLD_APART && count < most &&
           ranking[count].importance > 0 && ranking[count].importance >= ranking[0].importance / 4)
        count++;
    return count;
}

static int compare_groups(const void *first, const void *second, void *groups) {
    int a = ((int *)groups)[*(const size_t *)first], b = ((int *)groups)[*(const size_t *)second];
    return (a > b) - (a < b);
}

typedef struct {
    const ht_labelled_rows *table;
    size_t column;
    const size_t *rows; /* participant after participant */
    double *scratch;
} feature_column;

static ht_quartiles quartiles_among(const feature_column *feature, size_t from, size_t to,
                                    const ht_condition *condition) {
    size_t count = 0;
    double *values = feature->scratch;
    for (size_t i = from; i < to; i++) {
        size_t row = feature->rows[i];
        double value = HT_AT(feature->table->features, row, feature->column);
        if (feature->table->classes[row] == condition->class_index && isfinite(value))
            values[count++] = value;
    }
    ht_quartiles result = {condition, ht_quantile(values, count, 0.25), NAN, NAN};
    result.median = ht_quantile(values, count, 0.5);
    result.upper = ht_quantile(values, count, 0.75);
    return result;
}

/* Pooled medians can point the other way from every participant's own, so these are counted too. */
static void count_agreement(const feature_column *feature, ht_contrast *contrast) {
    const int *groups = feature->table->groups;
    const ht_condition *low = contrast->conditions[contrast->lowest].condition;
    const ht_condition *high = contrast->conditions[contrast->highest].condition;
    size_t count = feature->table->features->rows;
    for (size_t from = 0, to = 0; from < count; from = to) {
        while (to < count && groups[feature->rows[to]] == groups[feature->rows[from]])
            to++;
        double difference = quartiles_among(feature, from, to, high).median;
        difference -= quartiles_among(feature, from, to, low).median;
        contrast->compared += !isnan(difference);
        contrast->agreeing += difference > 0;
    }
}

static int digits_to_tell_apart(double low, double high) {
    int digits = 3;
    while (low != high && digits < MOST_DIGITS &&
           strcmp(ht_significant(low, digits).text, ht_significant(high, digits).text) == 0)
        digits++;
    return digits;
}

ht_contrast *ht_contrast_new(const ht_overview *overview, size_t rank) {
    const ht_labelled_rows *table = overview->input->table;
    size_t count = table->features->rows;
    g_autoptr(GArray) rows = g_array_sized_new(false, false, sizeof(size_t), count);
    for (size_t row = 0; row < count; row++)
        g_array_append_val(rows, row);
    if (table->groups)
        g_array_sort_with_data(rows, compare_groups, (int *)table->groups);
    g_autofree double *scratch = g_new(double, count);
    feature_column feature = {table, overview->input->evaluation->importance[rank].feature,
                              &g_array_index(rows, size_t, 0), scratch};

    ht_contrast *contrast = g_new0(ht_contrast, 1);
    contrast->name = table->feature_names[feature.column];
    ht_quartiles *all = contrast->conditions;
    for (size_t i = 0; i < overview->condition_count; i++) {
        ht_quartiles own = quartiles_among(&feature, 0, count, &overview->conditions[i]);
        if (isnan(own.median))
            continue;
        size_t index = contrast->condition_count++;
        all[index] = own;
        contrast->lowest = own.median < all[contrast->lowest].median ? index : contrast->lowest;
        contrast->highest = own.median > all[contrast->highest].median ? index : contrast->highest;
    }
    contrast->digits =
        digits_to_tell_apart(all[contrast->lowest].median, all[contrast->highest].median);
    if (table->groups && contrast->lowest != contrast->highest)
        count_agreement(&feature, contrast);
    return contrast;
}
