/* Permutation importance: held-out rows get a feature's values from other rows, and the fall in
 * the model's support for their true class is measured. Support is far steadier than the count of
 * right answers, and still moves when those are all right.
 *
 * Near-copies of a feature hide its loss by standing in for it, so it is also shuffled together
 * with them. That alone could not rank the members of a cluster; the mean of the two losses does.
 *
 * It is the table's own features that are shuffled, before the chain of transforms.
 */
#include "classifiers/importance.h"

#include "classifiers/clusters.h"
#include "classifiers/scaling.h"
#include "classifiers/subset.h"
#include "core/order.h"
#include "core/parallel.h"

#include <math.h>

enum {
    /* Shuffles are repeated until about this many rows have been tried. */
    WANTED_ROWS = 4000,
    MAX_REPEATS = 20,
};

typedef struct {
    const ht_validation *validation;
    const ht_round *round;
    size_t candidate, forest; /* the second is SIZE_MAX when there is none */
    const int *clusters;
    double *fold_weights;                       /* the sum of the held-out rows' weights */
    ht_matrix *alone, *with_cluster, *impurity; /* folds by features */
} survey;

typedef struct {
    const ht_layout *layout;
    const ht_fold *fold;
    const ht_model *model;
    void *fitted;
    bool mixes; /* the chain mixes columns, so `intact` and `rows` have yet to pass through it */
    ht_matrix *intact, *rows, *support;
    int *predicted;
} probe;

/* Gives each class the same total. */
static double row_weight(const ht_layout *layout, int row) {
    return 1.0 / layout->class_trials[layout->table->classes[row]];
}

static double true_support(const probe *at) {
    g_autoptr(ht_matrix) mixed =
        at->mixes ? ht_chain_apply(at->fold->chain, at->rows, NULL, at->rows->rows) : NULL;
    at->model->predict(at->fitted, mixed ? mixed : at->rows, at->predicted, at->support);
    double sum = 0;
    for (size_t i = 0; i < at->rows->rows; i++) {
        int row = at->fold->held_out_rows[i];
        sum += row_weight(at->layout, row) * HT_AT(at->support, i, at->layout->table->classes[row]);
    }
    return sum;
}

static void copy_columns(ht_matrix *target, const ht_matrix *source, const int *columns,
                         int count) {
    for (size_t row = 0; row < target->rows; row++)
        for (int i = 0; i < count; i++)
            HT_AT(target, row, columns[i]) = HT_AT(source, row, columns[i]);
}

static double support_with(const probe *at, const ht_matrix *donated, const int *columns,
                           int count) {
    copy_columns(at->rows, donated, columns, count);
    double support = true_support(at);
    copy_columns(at->rows, at->intact, columns, count);
    return support;
}

/* As many rows of the table as the fold holds out. */
static ht_matrix *take_rows(const probe *at, const int *rows) {
    const ht_matrix *features = at->layout->table->features;
    size_t count = at->fold->held_out->rows;
    return at->mixes ? ht_matrix_rows(features, rows, count)
                     : ht_chain_apply(at->fold->chain, features, rows, count);
}

/* Donors come from the whole table, since a fold may hold just one class. */
static ht_matrix *donated_rows(const probe *at, ht_random *random) {
    g_autofree int *donors = g_new(int, at->layout->table->features->rows);
    ht_layout_shuffle(at->layout, random, donors);
    g_autofree int *rows = ht_pick_numbers(donors, at->fold->held_out_rows, at->rows->rows);
    return take_rows(at, rows);
}

static void measure_losses(const survey *work, const probe *at) {
    const ht_matrix *features = at->layout->table->features;
    int repeats = (int)MIN(1 + WANTED_ROWS / features->rows, MAX_REPEATS), fold = at->fold->number;
    g_auto(ht_strata) clusters =
        ht_strata_make(work->clusters, features->columns, (int)features->columns);
    ht_random random = ht_random_stream(work->validation->seed, HT_IMPORTANCE_STREAM(fold));
    double intact = true_support(at);
    for (int repeat = 0; repeat < repeats; repeat++) {
        g_autoptr(ht_matrix) donated = donated_rows(at, &random);
        for (int cluster = 0; cluster < clusters.count; cluster++) {
            const int *members = ht_stratum_rows(&clusters, cluster);
            int size = ht_stratum_size(&clusters, cluster);
            double together = size > 0 ? support_with(at, donated, members, size) : 0;
            for (int i = 0; i < size; i++) {
                double alone = size > 1 ? support_with(at, donated, &members[i], 1) : together;
                HT_AT(work->alone, fold, members[i]) += (intact - alone) / repeats;
                HT_AT(work->with_cluster, fold, members[i]) += (intact - together) / repeats;
            }
        }
    }
}

static void survey_losses(const survey *work, const ht_fold *fold, void *fitted) {
    const ht_layout *layout = work->validation->layout;
    const ht_grid *grid = work->validation->grid;
    size_t count = fold->held_out->rows;
    g_autoptr(ht_matrix) support = ht_matrix_new(count, layout->table->class_count);
    g_autofree int *predicted = g_new(int, count);
    probe at = {layout,
                fold,
                ht_grid_learner(grid, work->candidate)->model,
                fitted,
                .mixes = !ht_chain_keeps_columns(ht_grid_chain(grid, work->candidate)),
                .support = support,
                .predicted = predicted};
    g_autoptr(ht_matrix) intact = take_rows(&at, fold->held_out_rows);
    g_autoptr(ht_matrix) rows = ht_matrix_rows(intact, NULL, count);
    at.intact = intact;
    at.rows = rows;
    for (size_t i = 0; i < count; i++)
        work->fold_weights[fold->number] += row_weight(layout, fold->held_out_rows[i]);
    measure_losses(work, &at);
}

static void survey_fold(void *context, size_t number, G_GNUC_UNUSED int worker) {
    const survey *work = context;
    const ht_validation *validation = work->validation;
    for (size_t i = 0; i < ht_grid_size(validation->grid); i++) {
        if (i != work->candidate && i != work->forest)
            continue;
        const ht_model *model = ht_grid_learner(validation->grid, i)->model;
        ht_fold *fold =
            ht_fold_take(validation, work->round, i / validation->grid->learner_count, (int)number);
        void *fitted = ht_fold_fit(validation, work->round, fold, i);
        if (i == work->candidate)
            survey_losses(work, fold, fitted);
        if (i == work->forest)
            memcpy(&HT_AT(work->impurity, number, 0), model->impurity(fitted),
                   work->impurity->columns * sizeof(double));
        model->free_fitted(fitted);
        ht_fold_release(validation, fold);
    }
    ht_meter_add(validation->meter, 1);
}

/* The first forest whose columns are the features. */
static size_t find_forest(const ht_grid *grid) {
    for (size_t i = 0; i < ht_grid_size(grid); i++)
        if (ht_grid_learner(grid, i)->model == &ht_forest_model &&
            ht_chain_keeps_columns(ht_grid_chain(grid, i)))
            return i;
    return SIZE_MAX;
}

static ht_feature_importance summarise(const survey *work, size_t feature) {
    ht_feature_importance item = {.feature = feature, .cluster = work->clusters[feature]};
    size_t folds = work->alone->rows;
    double weight = 0, squares = 0;
    for (size_t fold = 0; fold < folds; fold++) {
        weight += work->fold_weights[fold];
        item.alone += HT_AT(work->alone, fold, feature);
        item.with_cluster += HT_AT(work->with_cluster, fold, feature);
        item.impurity += HT_AT(work->impurity, fold, feature);
    }
    item.alone /= weight;
    item.with_cluster /= weight;
    item.importance = (item.alone + item.with_cluster) / 2;
    for (size_t fold = 0; fold < folds; fold++) {
        double loss = HT_AT(work->alone, fold, feature) + HT_AT(work->with_cluster, fold, feature);
        squares += pow(loss / 2 / work->fold_weights[fold] - item.importance, 2);
    }
    item.spread = sqrt(squares / (double)(folds - 1));
    return item;
}

static int compare_importance(const void *first, const void *second) {
    const ht_feature_importance *a = first, *b = second;
    int order = a->unused != b->unused ? a->unused - b->unused
                                       : ht_compare_doubles(&b->importance, &a->importance);
    return order ? order : (int)a->feature - (int)b->feature;
}

ht_feature_importance *ht_importance_measure(const ht_validation *validation, const ht_round *round,
                                             size_t candidate) {
    const ht_matrix *features = validation->layout->table->features;
    size_t folds = validation->layout->fold_count, columns = features->columns;
    g_autofree int *clusters = ht_correlated_clusters(features);
    g_autofree double *fold_weights = g_new0(double, folds);
    g_autoptr(ht_matrix) alone = ht_matrix_new(folds, columns);
    g_autoptr(ht_matrix) with_cluster = ht_matrix_new(folds, columns);
    g_autoptr(ht_matrix) impurity = ht_matrix_new(folds, columns);
    survey work = {validation, round,        candidate, find_forest(validation->grid),
                   clusters,   fold_weights, alone,     with_cluster,
                   impurity};
    ht_parallel_for(folds, validation->threads, survey_fold, &work);

    g_autofree ht_column_scale *scales = ht_scales_fit(features, NULL, features->rows);
    ht_feature_importance *items = g_new(ht_feature_importance, columns);
    double total_impurity = 0;
    for (size_t feature = 0; feature < columns; feature++) {
        items[feature] = summarise(&work, feature);
        items[feature].unused = scales[feature].deviation == 0;
        total_impurity += items[feature].impurity;
    }
    for (size_t feature = 0; feature < columns; feature++)
        items[feature].impurity =
            total_impurity > 0 ? items[feature].impurity / total_impurity : NAN;
    qsort(items, columns, sizeof *items, compare_importance);
    return items;
}
