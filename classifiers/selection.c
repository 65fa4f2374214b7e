/* The transforms that keep some columns as they are, in their order, and drop the rest. */
#include "classifiers/model.h"
#include "classifiers/transform_step.h"
#include "core/linalg.h"
#include "core/order.h"

#include <math.h>

enum {
    MOST_CORRELATED_COLUMNS = 5000,
    MOST_SELECTED = 100000,
};

/* What is learned is one row of column numbers. */
static void keep(ht_matrix *kept, size_t column) {
    kept->values[kept->columns++] = (double)column;
}

static ht_matrix *start_keeping(ht_learned *learned) {
    learned->parts[0] = ht_matrix_new(1, learned->inputs);
    learned->parts[0]->columns = 0;
    return learned->parts[0];
}

static size_t outputs(const ht_learned *learned) {
    const ht_matrix *kept = learned->parts[0];
    if (!kept || kept->rows != 1)
        return 0;
    for (size_t i = 0; i < kept->columns; i++)
        if (kept->values[i] < 0 || kept->values[i] >= (double)learned->inputs)
            return 0;
    return kept->columns;
}

static ht_matrix *apply(const ht_learned *learned, const ht_matrix *rows) {
    const ht_matrix *kept = learned->parts[0];
    ht_matrix *result = ht_matrix_new(rows->rows, kept->columns);
    for (size_t row = 0; row < rows->rows; row++)
        for (size_t i = 0; i < kept->columns; i++)
            HT_AT(result, row, i) = HT_AT(rows, row, (size_t)kept->values[i]);
    return result;
}

static char *describe_decorrelate(const double *parameters) {
    return g_strdup_printf("|r| above %g", parameters[0]);
}

static ht_step_size size_decorrelate(G_GNUC_UNUSED const double *parameters, size_t rows,
                                     size_t columns) {
    return (ht_step_size){
        .columns = columns,
        .bytes = (rows + columns) * columns * sizeof(double),
        .refusal = columns > MOST_CORRELATED_COLUMNS
                       ? "takes at most 5000 columns; put select:N before it"
                       : NULL,
    };
}

/* Only kept columns count against a later one, so each dropped column has a stand-in. */
static ht_matrix *fit_decorrelate(ht_learned *learned, const ht_training_rows *training) {
    g_autoptr(ht_matrix) means = ht_matrix_means(training->table);
    g_autoptr(ht_matrix) centred = ht_matrix_centred(training->table, means);
    g_autoptr(ht_matrix) products = ht_matrix_gram(centred, false);
    ht_matrix *kept = start_keeping(learned);
    for (size_t column = 0; column < learned->inputs; column++) {
        double limit = learned->parameters[0] * sqrt(HT_AT(products, column, column));
        bool is_new = limit > 0;
        for (size_t i = 0; is_new && i < kept->columns; i++) {
            size_t other = (size_t)kept->values[i];
            is_new =
                fabs(HT_AT(products, column, other)) <= limit * sqrt(HT_AT(products, other, other));
        }
        if (is_new)
            keep(kept, column);
    }
    if (kept->columns == 0)
        keep(kept, 0);
    return NULL;
}

static char *describe_select(const double *parameters) {
    return parameters[0] > 0 ? g_strdup_printf("the top %g", parameters[0])
                             : g_strdup("those above the mean");
}

static ht_step_size size_select(const double *parameters, size_t rows, size_t columns) {
    ht_model_settings settings = ht_model_defaults();
    return (ht_step_size){
        .columns = parameters[0] > 0 ? MIN((size_t)parameters[0], columns) : columns,
        .bytes = ht_forest_model.bytes(rows, columns, &settings),
    };
}

static double *forest_importances(const ht_training_rows *training) {
    ht_model_settings settings = ht_model_defaults();
    ht_random random = ht_random_stream(training->seed, 0);
    void *prepared = ht_forest_model.prepare(training->table, &settings);
    void *forest = ht_forest_model.fit(prepared, training->classes, training->class_count, &random);
    double *importances =
        g_memdup2(ht_forest_model.impurity(forest), training->table->columns * sizeof(double));
    ht_forest_model.free_fitted(forest);
    ht_forest_model.free_prepared(prepared);
    return importances;
}

static size_t count_from_mean(const double *values, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    size_t reaching = 0;
    for (size_t i = 0; i < count; i++)
        reaching += values[i] >= sum / (double)count;
    return MAX(reaching, 1);
}

static ht_matrix *fit_select(ht_learned *learned, const ht_training_rows *training) {
    size_t columns = learned->inputs;
    g_autofree double *importances = forest_importances(training);
    size_t count = learned->parameters[0] > 0 ? MIN((size_t)learned->parameters[0], columns)
                                              : count_from_mean(importances, columns);
    g_autofree double *rising = g_memdup2(importances, columns * sizeof *rising);
    qsort(rising, columns, sizeof *rising, ht_compare_doubles);
    double least = rising[columns - count];
    size_t ties = 0; /* places for columns that have exactly the least: the first ones get them */
    for (size_t i = columns - count; i < columns; i++)
        ties += rising[i] == least;
    ht_matrix *kept = start_keeping(learned);
    for (size_t column = 0; column < columns; column++)
        if (importances[column] > least || (importances[column] == least && ties > 0)) {
            ties -= importances[column] == least;
            keep(kept, column);
        }
    return NULL;
}

const ht_transform ht_decorrelate_transform = {
    .choice = {"decorrelate", "drops features correlated with an earlier one: decorrelate:0.9"},
    .title = "correlated features dropped",
    .parameters = {{"a correlation between 0 and 1", 0.9, .share = true}},
    .needs_linalg = true,
    .describe = describe_decorrelate,
    .size = size_decorrelate,
    .fit = fit_decorrelate,
    .outputs = outputs,
    .apply = apply,
};

const ht_transform ht_select_transform = {
    .choice = {"select", "keeps features of more than mean importance to a forest, or select:10"},
    .title = "features selected by importance",
    .parameters = {{"a number of features up to 100000", 0, MOST_SELECTED, .share = false}},
    .needs_labels = true,
    .describe = describe_select,
    .size = size_select,
    .fit = fit_select,
    .outputs = outputs,
    .apply = apply,
};
