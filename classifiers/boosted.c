/* Gradient-boosted trees as a model. boosting.c grows them. */
#include "classifiers/boosting.h"
#include "classifiers/packed.h"
#include "classifiers/single.h"
#include "classifiers/tree.h"

typedef struct {
    ht_model_shape shape;
    ht_class_list classes;
    double *starts;   /* of each output; NULL for classes */
    GPtrArray *trees; /* they add to each score in turn */
} boosted;

/* To single precision, which the thresholds of saved models may count on. */
static void round_values(const double *values, size_t count, double *rounded) {
    for (size_t i = 0; i < count; i++)
        rounded[i] = ht_single(values[i]);
}

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    size_t nodes = MIN(rows, (size_t)2 << settings->xgboost_depth);
    size_t histogram_bytes = (settings->xgboost_depth + 1) * sizeof(float[HT_BINS][2]);
    return columns * ((2 + sizeof(double)) * rows + sizeof(ht_bin_edges) + histogram_bytes) +
           settings->xgboost_rounds * nodes * sizeof(ht_tree_node);
}

/* Rounded as in predicting, or a split could part values that then look alike. */
static void *prepare(const ht_matrix *rows, const ht_model_settings *settings) {
    g_autoptr(ht_matrix) rounded = ht_matrix_new(rows->rows, rows->columns);
    round_values(rows->values, rows->rows * rows->columns, rounded->values);
    return ht_binned_rows_new(rounded, settings);
}

/* Reads the examples' answers alone. */
static void *grow(const ht_bins *bins, const ht_examples *examples, const ht_training *training) {
    boosted model = {{bins->columns, 0, examples->class_count, examples->class_count},
                     .starts = NULL};
    if (examples->class_count) {
        ht_census census = ht_census_take(examples->classes, bins->rows, training->settings);
        model.classes = census.present;
        model.trees = ht_boost(bins, examples, &census, NULL, training);
    } else {
        g_autoptr(ht_matrix) means = ht_matrix_means(examples->targets);
        model.shape.outputs = means->columns;
        model.starts = g_memdup2(means->values, means->columns * sizeof(double));
        model.trees = ht_boost(bins, examples, NULL, means, training);
    }
    return g_memdup2(&model, sizeof model);
}

static void *fit(const void *shared, const int *classes, int class_count,
                 G_GNUC_UNUSED ht_random *random) {
    const ht_binned_rows *prepared = shared;
    return grow(prepared->bins, &(ht_examples){.class_count = class_count, .classes = classes},
                &(ht_training){&prepared->settings, .threads = 1});
}

static void *learn(const ht_examples *examples, const ht_training *training) {
    g_autoptr(ht_bins) bins = ht_bins_by_sample(examples->rows, training->threads);
    return grow(bins, examples, training);
}

static void free_fitted(void *fitted) {
    g_ptr_array_unref(((boosted *)fitted)->trees);
    g_free(((boosted *)fitted)->starts);
    g_free(fitted);
}

/* For each row: its rounded values, its scores, and room for leaves. */
static size_t scratch_bytes(const void *fitted) {
    const ht_model_shape *shape = &((const boosted *)fitted)->shape;
    return shape->columns * sizeof(double) + shape->outputs * sizeof(float) +
           sizeof(uint32_t[HT_DESCENTS_IN_STEP]);
}

static void predict_rows(const boosted *model, ht_row_run rows, void *scratch, double *outputs) {
    size_t width = model->shape.outputs;
    size_t score_count = model->starts ? width : (size_t)ht_score_count(&model->classes);
    double *rounded = scratch;
    round_values(rows.values, rows.count * rows.columns, rounded);
    rows.values = rounded;
    float *scores =
        memset(rounded + rows.count * rows.columns, 0, rows.count * score_count * sizeof *scores);
    uint32_t *room = (void *)(scores + rows.count * score_count);
    for (size_t i = 0, score = 0; i < model->trees->len; i++) {
        const ht_tree *tree = model->trees->pdata[i];
        float *sums = scores + score;
        score = score + 1 < score_count ? score + 1 : 0;
        const uint32_t *leaves = ht_leaves_in_turn(model->trees, i, rows, room);
        for (size_t row = 0; row < rows.count; row++)
            sums[row * score_count] += tree->values[leaves[row]];
    }
    for (size_t row = 0; row < rows.count; row++, scores += score_count, outputs += width)
        if (model->starts)
            for (size_t output = 0; output < width; output++)
                outputs[output] = model->starts[output] + scores[output];
        else
            ht_support_of_scores(&model->classes, scores, outputs, (int)width);
}

static void predict_one(const void *fitted, const ht_example *example, void *scratch,
                        double *outputs) {
    const boosted *model = fitted;
    predict_rows(model, (ht_row_run){example->row, 1, model->shape.columns}, scratch, outputs);
}

static void predict_many(const void *fitted, const ht_examples *examples, size_t first,
                         size_t count, double *outputs) {
    g_autofree void *scratch = g_malloc_n(MAX(count, 1), scratch_bytes(fitted));
    predict_rows(fitted, ht_row_run_of(examples->rows, first, count), scratch, outputs);
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    predict_many(fitted, &(ht_examples){.rows = rows}, 0, rows->rows, support->values);
    ht_winning_classes(support, classes);
}

static json_t *save(const void *fitted) {
    const boosted *model = fitted;
    json_t *head = model->starts ? ht_pack(model->starts, model->shape.outputs, sizeof(double))
                                 : ht_class_list_save(&model->classes);
    return json_pack("{so so}", model->starts ? "starts" : "classes", head, "trees",
                     ht_trees_save(model->trees));
}

static void *load(const json_t *saved, const ht_model_shape *shape, ht_error *error) {
    boosted model = {.shape = *shape};
    if (shape->class_count &&
        !ht_class_list_load(json_object_get(saved, "classes"), shape->class_count, &model.classes))
        return ht_refuse_part(error, "classes");
    g_autofree double *starts =
        shape->class_count ? NULL
                           : ht_unpack_numbers(json_object_get(saved, "starts"), shape->outputs);
    if (!shape->class_count && !starts)
        return ht_refuse_part(error, "starting values");
    model.trees = ht_trees_load(json_object_get(saved, "trees"), shape->columns, shape->class_count,
                                1, error);
    if (!model.trees)
        return NULL;
    model.starts = g_steal_pointer(&starts);
    return g_memdup2(&model, sizeof model);
}

const ht_model ht_xgboost_model = {
    .choice = {"xgboost", "gradient-boosted trees, by XGBoost's histogram method"},
    .title = "XGBoost model",
    .grid = {{"xgboost-depth", {"2"}}, {"xgboost-rate", {"0.05"}}},
    .bytes = bytes,
    .prepare = prepare,
    .fit = fit,
    .predict = predict,
    .regresses = true,
    .learn = learn,
    .predict_one = predict_one,
    .predict_many = predict_many,
    .scratch_bytes = scratch_bytes,
    .save = save,
    .load = load,
    .free_fitted = free_fitted,
    .free_prepared = ht_binned_rows_free,
};
