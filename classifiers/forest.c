/* A balanced random forest: each tree is grown on a bootstrap sample with equally many draws from
 * every class, and has one vote. Merely weighting the rows would not do: a deep tree gives nearly
 * every training row a leaf of its own whatever its weight, and so still favours the large class.
 */
#include "classifiers/model.h"
#include "classifiers/strata.h"
#include "classifiers/tree.h"
#include "core/order.h"

#include <string.h>

enum {
    /* Keeps a very rare class from starving the trees of the other classes' rows. */
    LEAST_DRAWS = 32,
    /* On tiny tables leaves shrink until a class can fill this many. */
    LEAST_LEAVES_PER_CLASS = 4,
};

typedef struct {
    ht_model_settings settings;
    ht_bins *bins;
} prepared_forest;

typedef struct {
    GPtrArray *trees;
    double *impurity;
} forest;

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    size_t tree_bytes = rows / settings->leaf_size * sizeof(ht_tree_node);
    return columns * (rows + sizeof(ht_bin_edges)) + settings->trees * tree_bytes;
}

static void *prepare(const ht_matrix *rows, const ht_model_settings *settings) {
    prepared_forest prepared = {*settings, ht_bins_new(rows)};
    return g_memdup2(&prepared, sizeof prepared);
}

static void free_prepared(void *prepared) {
    ht_bins_free(((prepared_forest *)prepared)->bins);
    g_free(prepared);
}

/* The size of the middle class; of two classes, the smaller. */
static int draws_per_class(const ht_strata *by_class) {
    double sizes[HT_MAX_CLASSES];
    size_t count = 0;
    for (int label = 0; label < by_class->count; label++)
        if (ht_stratum_size(by_class, label) > 0)
            sizes[count++] = ht_stratum_size(by_class, label);
    qsort(sizes, count, sizeof *sizes, ht_compare_doubles);
    return (int)MAX(sizes[(count - 1) / 2], MIN(LEAST_DRAWS, sizes[count - 1]));
}

static void *fit(const void *shared, const int *classes, int class_count, ht_random *random) {
    const prepared_forest *prepared = shared;
    const ht_bins *bins = prepared->bins;
    g_auto(ht_strata) by_class = ht_strata_make(classes, bins->rows, class_count);
    int draws = draws_per_class(&by_class);
    int leaf_size = CLAMP(draws / LEAST_LEAVES_PER_CLASS, 1, prepared->settings.leaf_size);
    g_autoptr(ht_tree_grower) grower =
        ht_tree_grower_new(bins, classes, class_count, leaf_size, random);
    g_autofree int *weights = g_new(int, bins->rows);
    forest grown = {g_ptr_array_new_with_free_func(g_free), g_new0(double, bins->columns)};
    for (int tree = 0; tree < prepared->settings.trees; tree++) {
        memset(weights, 0, bins->rows * sizeof *weights);
        for (int label = 0; label < class_count; label++) {
            const int *rows = ht_stratum_rows(&by_class, label);
            int size = ht_stratum_size(&by_class, label);
            for (int draw = 0; size > 0 && draw < draws; draw++)
                weights[rows[ht_random_below(random, size)]]++;
        }
        g_ptr_array_add(grown.trees, ht_tree_grow(grower, weights, grown.impurity));
    }
    return g_memdup2(&grown, sizeof grown);
}

static void free_fitted(void *fitted) {
    forest *grown = fitted;
    g_ptr_array_unref(grown->trees);
    g_free(grown->impurity);
    g_free(grown);
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    const GPtrArray *trees = ((const forest *)fitted)->trees;
    memset(support->values, 0, support->rows * support->columns * sizeof(double));
    for (guint tree = 0; tree < trees->len; tree++)
        ht_tree_vote(trees->pdata[tree], rows, 1.0 / trees->len, support);
    for (size_t row = 0; row < rows->rows; row++)
        classes[row] = ht_winning_class(&HT_AT(support, row, 0), (int)support->columns);
}

static const double *impurity(const void *fitted) {
    return ((const forest *)fitted)->impurity;
}

const ht_model ht_forest_model = {
    .choice = {"forest", "random forest, each tree on a class-balanced sample"},
    .title = "random forest",
    .grid = {{"leaf-size", {"1", "10", "30"}}},
    .bytes = bytes,
    .prepare = prepare,
    .fit = fit,
    .predict = predict,
    .impurity = impurity,
    .free_fitted = free_fitted,
    .free_prepared = free_prepared,
};
