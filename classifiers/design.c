#include "classifiers/design.h"

#include <math.h>

/* Numbers the groups without gaps, in order of appearance, and gives their count. */
static int number_groups(const ht_labelled_rows *table, int *numbers) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t row = 0; row < table->features->rows; row++) {
        void *group = GINT_TO_POINTER(table->groups ? table->groups[row] : 0);
        if (!g_hash_table_contains(seen, group))
            g_hash_table_insert(seen, group, GUINT_TO_POINTER(g_hash_table_size(seen)));
        numbers[row] = GPOINTER_TO_INT(g_hash_table_lookup(seen, group));
    }
    return (int)g_hash_table_size(seen);
}

static void count_unit(const ht_layout *layout, int unit, int *class_sizes) {
    memset(class_sizes, 0, layout->table->class_count * sizeof *class_sizes);
    const int *rows = ht_stratum_rows(&layout->units, unit);
    for (int i = 0; i < ht_stratum_size(&layout->units, unit); i++)
        class_sizes[layout->table->classes[rows[i]]]++;
}

/* Runs may also come from a table that was merely sorted, so they must leave a test that can work.
 */
static void find_blocks(ht_layout *layout) {
    const double least_shuffles = 100;
    size_t rows = layout->table->features->rows;
    bool is_one = layout->design == HT_DESIGN_ONE_GROUP;
    g_autofree int *zeros = g_new0(int, rows);
    g_auto(ht_strata) all = ht_strata_make(zeros, is_one ? rows : 0, 1);
    layout->blocking =
        ht_blocks_find(layout->table, is_one ? &all : &layout->units, &layout->blocks);
    if (layout->blocking == HT_BLOCKS_RUNS &&
        ht_layout_distinct_shuffles(layout) < least_shuffles) {
        layout->blocking = HT_BLOCKS_TOO_FEW_RUNS;
        ht_blocks_clear(&layout->blocks);
    }
}

ht_layout ht_layout_make(const ht_labelled_rows *table, int folds) {
    size_t rows = table->features->rows;
    g_autofree int *units = g_new(int, rows);
    ht_layout layout = {table, HT_DESIGN_BETWEEN_GROUPS,
                        .group_count = number_groups(table, units)};
    int unit_count = layout.group_count;
    if (layout.group_count == 1) {
        layout.design = HT_DESIGN_ONE_GROUP;
        unit_count = (int)rows;
        for (int row = 0; row < unit_count; row++)
            units[row] = row;
        folds = folds > 0 ? folds : ht_evaluation_defaults().folds;
    }
    layout.units = ht_strata_make(units, rows, unit_count);
    layout.fold_count = folds > 0 ? MIN(folds, unit_count) : unit_count;
    for (int unit = 0; unit < unit_count; unit++) {
        int sizes[HT_MAX_CLASSES];
        count_unit(&layout, unit, sizes);
        for (int label = 0; label < table->class_count; label++) {
            layout.class_trials[label] += sizes[label];
            layout.class_units[label] += sizes[label] > 0;
            if (sizes[label] > 0 && sizes[label] < ht_stratum_size(&layout.units, unit))
                layout.design = HT_DESIGN_WITHIN_GROUPS;
        }
    }
    if (layout.design != HT_DESIGN_BETWEEN_GROUPS)
        find_blocks(&layout);
    return layout;
}

void ht_layout_clear(ht_layout *layout) {
    ht_strata_clear(&layout->units);
    ht_blocks_clear(&layout->blocks);
}

static int *shuffled_numbers(int count, ht_random *random) {
    int *numbers = g_new(int, count);
    for (int i = 0; i < count; i++)
        numbers[i] = i;
    ht_random_shuffle(random, numbers, count);
    return numbers;
}

static int compare_sizes_falling(const void *first, const void *second, void *units) {
    return ht_stratum_size(units, *(const int *)second) -
           ht_stratum_size(units, *(const int *)first);
}

/* The fold that so far has the least share of the unit's classes; of equals, the smallest. */
static int neediest_fold(const ht_matrix *fold_classes, const int *fold_sizes, const double *need) {
    size_t best = 0;
    double least = INFINITY;
    for (size_t fold = 0; fold < fold_classes->rows; fold++) {
        double overlap = 0;
        for (size_t label = 0; label < fold_classes->columns; label++)
            overlap += HT_AT(fold_classes, fold, label) * need[label];
        if (overlap < least || (overlap == least && fold_sizes[fold] < fold_sizes[best])) {
            best = fold;
            least = overlap;
        }
    }
    return (int)best;
}

/* Greedy, largest unit first. It sees only how many rows of each class a unit has, so shuffling
 * labels within units does not change the folds. */
void ht_layout_folds(const ht_layout *layout, const int *classes, uint64_t seed, int *folds) {
    const ht_strata *units = &layout->units;
    int class_count = layout->table->class_count;
    double totals[HT_MAX_CLASSES] = {0};
    for (size_t row = 0; row < layout->table->features->rows; row++)
        totals[classes[row]]++;
    ht_random random = ht_random_stream(seed, 0);
    g_autofree int *order = shuffled_numbers(units->count, &random);
    g_qsort_with_data(order, units->count, sizeof *order, compare_sizes_falling, (void *)units);

    g_autoptr(ht_matrix) fold_classes = ht_matrix_new(layout->fold_count, class_count);
    g_autofree int *fold_sizes = g_new0(int, layout->fold_count);
    for (int place = 0; place < units->count; place++) {
        const int *rows = ht_stratum_rows(units, order[place]);
        int size = ht_stratum_size(units, order[place]);
        double need[HT_MAX_CLASSES] = {0};
        for (int i = 0; i < size; i++)
            need[classes[rows[i]]] += 1 / (totals[classes[rows[i]]] * totals[classes[rows[i]]]);
        int fold =
            place < layout->fold_count ? place : neediest_fold(fold_classes, fold_sizes, need);
        fold_sizes[fold] += size;
        for (int i = 0; i < size; i++) {
            folds[rows[i]] = fold;
            HT_AT(fold_classes, fold, classes[rows[i]])++;
        }
    }
}

void ht_layout_shuffle(const ht_layout *layout, ht_random *random, int *donors) {
    const ht_strata *units = &layout->units;
    bool within = layout->design == HT_DESIGN_WITHIN_GROUPS;
    g_autofree int *donor_units = within ? NULL : shuffled_numbers(units->count, random);
    for (int unit = 0; unit < units->count; unit++) {
        int donor = within ? unit : donor_units[unit];
        int donor_size = ht_stratum_size(units, donor);
        g_autofree int *order = shuffled_numbers(donor_size, random);
        for (int i = 0; i < ht_stratum_size(units, unit); i++)
            donors[ht_stratum_rows(units, unit)[i]] =
                ht_stratum_rows(units, donor)[order[i % donor_size]];
    }
}

void ht_layout_shuffle_labels(const ht_layout *layout, ht_random *random, int *classes) {
    const ht_blocks *blocks = &layout->blocks;
    size_t rows = layout->table->features->rows;
    if (!blocks->of_row) {
        g_autofree int *donors = g_new(int, rows);
        ht_layout_shuffle(layout, random, donors);
        for (size_t row = 0; row < rows; row++)
            classes[row] = layout->table->classes[donors[row]];
        return;
    }
    const int *starts = blocks->starts;
    g_autofree int *labels = g_memdup2(blocks->classes, starts[blocks->group_count] * sizeof(int));
    for (int group = 0; group < blocks->group_count; group++)
        ht_random_shuffle(random, labels + starts[group], starts[group + 1] - starts[group]);
    for (size_t row = 0; row < rows; row++)
        classes[row] = labels[blocks->of_row[row]];
}

/* How many of the things that are shuffled among each other have each class. */
static void count_shuffled(const ht_layout *layout, int group, int *sizes) {
    const ht_blocks *blocks = &layout->blocks;
    if (blocks->of_row) {
        memset(sizes, 0, layout->table->class_count * sizeof *sizes);
        for (int block = blocks->starts[group]; block < blocks->starts[group + 1]; block++)
            sizes[blocks->classes[block]]++;
    } else if (layout->design == HT_DESIGN_WITHIN_GROUPS) {
        count_unit(layout, group, sizes);
    } else {
        memcpy(sizes, layout->class_units, sizeof layout->class_units);
    }
}

/* The logarithm of the number of orders of items of these kinds. */
static double log_arrangements(const int *sizes, int kinds) {
    double sum = 0;
    for (int kind = 0, placed = 0; kind < kinds; kind++)
        for (int i = 1; i <= sizes[kind]; i++)
            sum += log((double)++placed / i);
    return sum;
}

double ht_layout_distinct_shuffles(const ht_layout *layout) {
    int class_count = layout->table->class_count;
    bool within = layout->design == HT_DESIGN_WITHIN_GROUPS;
    double log_count = 0;
    /* Two classes can trade names when their sizes agree in every group that is shuffled. */
    uint64_t size_hashes[HT_MAX_CLASSES] = {0};
    for (int group = 0; group < (within ? layout->units.count : 1); group++) {
        int sizes[HT_MAX_CLASSES];
        count_shuffled(layout, group, sizes);
        log_count += log_arrangements(sizes, class_count);
        for (int label = 0; label < class_count; label++)
            size_hashes[label] = ht_random_stream(size_hashes[label], sizes[label]).state;
    }
    for (int label = 0; label < class_count; label++) {
        int alike = 1;
        for (int earlier = 0; earlier < label; earlier++)
            alike += size_hashes[earlier] == size_hashes[label];
        log_count -= layout->class_trials[label] > 0 ? log(alike) : 0;
    }
    return round(exp(log_count));
}
