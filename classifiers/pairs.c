/* Each pair is tested on shuffles of its own trials, which stay valid whatever other classes do.
 * Holm's method then corrects across the pairs, and no pair's p is below that of all the classes
 * together. So the chance of any false finding, of whichever candidate and comparison, is at most
 * the level: if all classes are alike the first test must err, and otherwise Holm's must. */
#include "classifiers/pairs.h"

#include "core/order.h"

#include <math.h>

ht_class_pair *ht_pairs_list(const ht_labelled_rows *table, size_t *count) {
    bool present[HT_MAX_CLASSES] = {0};
    for (size_t row = 0; row < table->features->rows; row++)
        present[table->classes[row]] = true;
    ht_class_pair *pairs = g_new(ht_class_pair, (size_t)table->class_count * table->class_count);
    size_t listed = 0;
    for (int first = 0; first < table->class_count; first++)
        for (int second = first + 1; second < table->class_count; second++)
            if (present[first] && present[second])
                pairs[listed++] = (ht_class_pair){first, second, NULL};
    *count = listed > 1 ? listed : 0;
    return pairs;
}

ht_subset ht_pair_rows(const ht_labelled_rows *table, const ht_class_pair *pair,
                       const char *names[2]) {
    g_autofree int *rows = g_new(int, table->features->rows);
    size_t count = 0;
    for (size_t row = 0; row < table->features->rows; row++)
        if (table->classes[row] == pair->first || table->classes[row] == pair->second)
            rows[count++] = (int)row;
    ht_subset subset = ht_subset_make(table, rows, count);
    for (size_t row = 0; row < count; row++)
        subset.classes[row] = subset.classes[row] == pair->second;
    names[0] = table->class_names[pair->first];
    names[1] = table->class_names[pair->second];
    subset.table.class_names = names;
    subset.table.class_count = 2;
    return subset;
}

int ht_pairs_least_shuffles(size_t count) {
    return (int)lround(2 * (double)count / HT_SIGNIFICANCE_LEVEL) - 1;
}

static int compare_p_values(const void *first, const void *second) {
    return ht_compare_doubles(&(*(ht_evaluation *const *)first)->p_value,
                              &(*(ht_evaluation *const *)second)->p_value);
}

void ht_pairs_correct(ht_evaluation *whole) {
    g_autoptr(GPtrArray) tested = g_ptr_array_new();
    for (size_t i = 0; i < whole->pair_count; i++)
        if (whole->pairs[i].evaluation && !isnan(whole->pairs[i].evaluation->p_value))
            g_ptr_array_add(tested, whole->pairs[i].evaluation);
    g_ptr_array_sort(tested, compare_p_values);
    double least = whole->p_value;
    for (guint rank = 0; rank < tested->len; rank++) {
        ht_evaluation *pair = tested->pdata[rank];
        for (size_t i = 0; i < pair->model_count; i++) {
            double *p_value = &pair->models[i].corrected_p_value;
            /* Rounded, so that an exact 0.05 does not come out a hair below it. */
            double raised = round(*p_value * (tested->len - rank) * 1e9) / 1e9;
            *p_value = CLAMP(raised, least, 1);
        }
        least = pair->p_value = pair->models[pair->best_model].corrected_p_value;
    }
}
