/* A balanced random forest: each tree is grown on a bootstrap sample with equally many draws from
 * every class, and has one vote. Merely weighting the rows would not do: a deep tree gives nearly
 * every training row a leaf of its own whatever its weight, and so still favours the large class.
 * Without class weights the sample is the ordinary bootstrap, as it is for regression, where the
 * trees' means are averaged. */
#include "classifiers/mean_tree.h"
#include "classifiers/model.h"
#include "classifiers/random_tree.h"
#include "classifiers/strata.h"
#include "core/order.h"
#include "core/parallel.h"

#include <string.h>

enum {
    /* Keeps a very rare class from starving the trees of the other classes' rows. */
    LEAST_DRAWS = 32,
    /* On tiny tables leaves shrink until a class can fill this many. */
    LEAST_LEAVES_PER_CLASS = 4,
};

typedef struct {
    GPtrArray *trees;
    size_t outputs;
    double *impurity;
} forest;

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    size_t tree_bytes = rows / settings->leaf_size * sizeof(ht_tree_node);
    return columns * (rows + sizeof(ht_bin_edges)) + settings->trees * tree_bytes;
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

static void draw_sample(const ht_strata *strata, int draws, ht_random *random, int *weights) {
    memset(weights, 0, strata->starts[strata->count] * sizeof *weights);
    for (int stratum = 0; stratum < strata->count; stratum++) {
        const int *rows = ht_stratum_rows(strata, stratum);
        int size = ht_stratum_size(strata, stratum);
        for (int draw = 0; size > 0 && draw < draws; draw++)
            weights[rows[ht_random_below(random, size)]]++;
    }
}

/* `classes` is NULL for regression. */
static ht_strata make_strata(const int *classes, size_t rows, int class_count,
                             const ht_model_settings *settings) {
    if (classes && ht_balances_classes(settings))
        return ht_strata_make(classes, rows, class_count);
    g_autofree int *zeros = g_new0(int, rows);
    return ht_strata_make(zeros, rows, 1);
}

static int leaf_size_for(int draws, const ht_model_settings *settings) {
    return CLAMP(draws / LEAST_LEAVES_PER_CLASS, 1, settings->leaf_size);
}

static void *fit(const void *shared, const int *classes, int class_count, ht_random *random) {
    const ht_model_settings *settings = &((const ht_binned_rows *)shared)->settings;
    const ht_bins *bins = ((const ht_binned_rows *)shared)->bins;
    g_autofree int *weights = g_new(int, bins->rows);
    g_auto(ht_strata) strata = make_strata(classes, bins->rows, class_count, settings);
    int draws = draws_per_class(&strata);
    g_autoptr(ht_tree_grower) grower = ht_tree_grower_new(
        bins, classes, class_count, leaf_size_for(draws, settings), settings->max_depth, random);
    forest grown = {g_ptr_array_new_with_free_func(ht_tree_free), class_count,
                    g_new0(double, bins->columns)};
    for (int tree = 0; tree < settings->trees; tree++) {
        draw_sample(&strata, draws, random, weights);
        g_ptr_array_add(grown.trees, ht_tree_grow(grower, weights, grown.impurity));
    }
    return g_memdup2(&grown, sizeof grown);
}

typedef struct {
    const ht_examples *examples;
    const ht_training *training;
    const ht_bins *bins;
    const ht_strata *strata;
    int draws;
    GPtrArray *trees;
} planting;

static void grow_tree(void *context, size_t tree, G_GNUC_UNUSED int worker) {
    const planting *job = context;
    const ht_examples *examples = job->examples;
    const ht_model_settings *settings = job->training->settings;
    ht_random random = ht_random_stream(job->training->seed, tree);
    g_autofree int *weights = g_new(int, examples->count);
    draw_sample(job->strata, job->draws, &random, weights);
    int leaf_size = leaf_size_for(job->draws, settings);
    if (examples->class_count == 0) {
        ht_mean_tree_plan plan = {job->bins, examples->targets,   weights,
                                  leaf_size, settings->max_depth, settings->forest_columns};
        job->trees->pdata[tree] = ht_mean_tree_grow(&plan, &random);
        return;
    }
    g_autoptr(ht_tree_grower) grower =
        ht_tree_grower_new(job->bins, examples->classes, examples->class_count, leaf_size,
                           settings->max_depth, &random);
    g_autofree double *impurity = g_new0(double, job->bins->columns);
    job->trees->pdata[tree] = ht_tree_grow(grower, weights, impurity);
}

static void *learn(const ht_examples *examples, const ht_training *training) {
    const ht_model_settings *settings = training->settings;
    g_autoptr(ht_bins) bins = ht_bins_by_sample(examples->rows, training->threads);
    g_auto(ht_strata) strata = make_strata(examples->class_count ? examples->classes : NULL,
                                           examples->count, examples->class_count, settings);
    int draws = MIN(draws_per_class(&strata), settings->forest_rows / strata.count);
    forest grown = {g_ptr_array_new_with_free_func(ht_tree_free),
                    ht_examples_shape(examples).outputs, NULL};
    g_ptr_array_set_size(grown.trees, settings->trees);
    ht_parallel_for(settings->trees, training->threads, grow_tree,
                    &(planting){examples, training, bins, &strata, draws, grown.trees});
    return g_memdup2(&grown, sizeof grown);
}

static void free_fitted(void *fitted) {
    forest *grown = fitted;
    g_ptr_array_unref(grown->trees);
    g_free(grown->impurity);
    g_free(grown);
}

static void predict_rows(const forest *grown, ht_row_run rows, uint32_t *room, double *outputs) {
    memset(outputs, 0, rows.count * grown->outputs * sizeof *outputs);
    double vote = 1.0 / grown->trees->len;
    for (guint i = 0; i < grown->trees->len; i++) {
        const ht_tree *tree = grown->trees->pdata[i];
        const uint32_t *leaves = ht_leaves_in_turn(grown->trees, i, rows, room);
        for (size_t row = 0; row < rows.count; row++) {
            double *sums = outputs + row * grown->outputs;
            if (tree->width == 0)
                sums[tree->nodes[leaves[row]].label] += vote;
            for (size_t output = 0; output < tree->width; output++)
                sums[output] += vote * tree->values[leaves[row] * tree->width + output];
        }
    }
}

static void predict_one(const void *fitted, const ht_example *example, G_GNUC_UNUSED void *scratch,
                        double *outputs) {
    predict_rows(fitted, (ht_row_run){example->row, .count = 1}, (uint32_t[HT_DESCENTS_IN_STEP]){0},
                 outputs);
}

static void predict_many(const void *fitted, const ht_examples *examples, size_t first,
                         size_t count, double *outputs) {
    g_autofree uint32_t *room = g_new(uint32_t, count + HT_DESCENTS_IN_STEP);
    predict_rows(fitted, ht_row_run_of(examples->rows, first, count), room, outputs);
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    predict_many(fitted, &(ht_examples){.rows = rows}, 0, rows->rows, support->values);
    ht_winning_classes(support, classes);
}

static const double *impurity(const void *fitted) {
    return ((const forest *)fitted)->impurity;
}

static json_t *save(const void *fitted) {
    return ht_trees_save(((const forest *)fitted)->trees);
}

static void *load(const json_t *saved, const ht_model_shape *shape, ht_error *error) {
    size_t width = shape->class_count ? 0 : shape->outputs;
    forest grown = {ht_trees_load(saved, shape->columns, shape->class_count, width, error),
                    shape->outputs, NULL};
    return grown.trees ? g_memdup2(&grown, sizeof grown) : NULL;
}

const ht_model ht_forest_model = {
    .choice = {"forest", "random forest, each tree on a class-balanced sample"},
    .title = "random forest",
    .grid = {{"leaf-size", {"1", "10", "30"}}},
    .bytes = bytes,
    .prepare = ht_binned_rows_new,
    .fit = fit,
    .predict = predict,
    .regresses = true,
    .learn = learn,
    .predict_one = predict_one,
    .predict_many = predict_many,
    .impurity = impurity,
    .save = save,
    .load = load,
    .free_fitted = free_fitted,
    .free_prepared = ht_binned_rows_free,
};
