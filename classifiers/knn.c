/* The k nearest training rows by Euclidean distance vote, each with its class's weight. Of rows
 * that are equally near, the earlier counts. For regression their targets are averaged. */
#include "classifiers/census.h"
#include "classifiers/model.h"
#include "classifiers/packed.h"
#include "classifiers/points.h"
#include "classifiers/strata.h"
#include "classifiers/subset.h"

typedef struct {
    ht_model_settings settings;
    ht_points *points;
} prepared_knn;

typedef struct {
    ht_points *points;
    int neighbours;
    size_t outputs;
    double *targets; /* per point and output; NULL for classes */
    int *classes;    /* per point */
    double *weights; /* per class */
} knn;

static size_t bytes(size_t rows, size_t columns, G_GNUC_UNUSED const ht_model_settings *settings) {
    return rows * (columns + 2) * sizeof(float);
}

static void *prepare(const ht_matrix *rows, const ht_model_settings *settings) {
    prepared_knn prepared = {*settings, ht_points_new(rows, NULL, rows->rows)};
    return g_memdup2(&prepared, sizeof prepared);
}

static void free_prepared(void *prepared) {
    ht_points_unref(((prepared_knn *)prepared)->points);
    g_free(prepared);
}

static void *fit(const void *shared, const int *classes, int class_count,
                 G_GNUC_UNUSED ht_random *random) {
    const prepared_knn *prepared = shared;
    size_t rows = prepared->points->count;
    ht_census census = ht_census_take(classes, rows, &prepared->settings);
    knn fitted = {
        .points = ht_points_ref(prepared->points),
        .neighbours = MIN(prepared->settings.neighbours, (int)rows),
        .outputs = class_count,
        .classes = g_memdup2(classes, rows * sizeof *classes),
        .weights = g_memdup2(census.weights, class_count * sizeof(double)),
    };
    return g_memdup2(&fitted, sizeof fitted);
}

static size_t most_examples(const ht_model_settings *settings) {
    return (size_t)settings->knn_rows;
}

static void *learn(const ht_examples *examples, const ht_training *training) {
    const ht_model_settings *settings = training->settings;
    ht_random random = ht_random_stream(training->seed, 0);
    size_t count = examples->count;
    bool is_even = examples->class_count && ht_balances_classes(settings);
    g_autofree int *rows = ht_sample_rows(is_even ? examples->classes : NULL, examples->class_count,
                                          settings->knn_rows, &random, &count);
    g_autoptr(ht_points) points = ht_points_new(examples->rows, rows, count);
    if (examples->class_count) {
        g_autofree int *classes = ht_pick_numbers(examples->classes, rows, count);
        return fit(&(prepared_knn){*settings, points}, classes, examples->class_count, &random);
    }
    g_autoptr(ht_matrix) targets = ht_matrix_rows(examples->targets, rows, count);
    knn fitted = {ht_points_ref(points), MIN(settings->neighbours, (int)count), targets->columns,
                  .targets = g_memdup2(targets->values, count * targets->columns * sizeof(double))};
    return g_memdup2(&fitted, sizeof fitted);
}

static void free_fitted(void *fitted) {
    knn *model = fitted;
    g_clear_pointer(&model->points, ht_points_unref);
    g_free(model->targets);
    g_free(model->classes);
    g_free(model->weights);
    g_free(model);
}

typedef struct {
    const knn *model;
    int *nearest;
    double *outputs;
} poll;

static void consult(void *context, size_t row, const float *distances) {
    const poll *asking = context;
    const knn *model = asking->model;
    size_t width = model->outputs;
    model->points->kernels->least(distances, (int)model->points->count, model->neighbours,
                                  asking->nearest);
    double *sums = memset(asking->outputs + row * width, 0, width * sizeof *sums);
    for (int i = 0; i < model->neighbours; i++)
        if (model->targets)
            for (size_t output = 0; output < width; output++)
                sums[output] += model->targets[asking->nearest[i] * width + output];
        else
            sums[model->classes[asking->nearest[i]]]++;
    double total = model->targets ? model->neighbours : 0;
    for (size_t label = 0; !model->targets && label < width; label++)
        total += sums[label] *= model->weights[label];
    for (size_t output = 0; output < width; output++)
        sums[output] /= total;
}

static size_t scratch_bytes(const void *fitted) {
    const knn *model = fitted;
    return model->neighbours * sizeof(int) + ht_points_result_bytes(model->points);
}

static const ht_likeness DISTANCE = {.kind = HT_LIKENESS_DISTANCE};

static void predict_one(const void *fitted, const ht_example *example, void *scratch,
                        double *outputs) {
    const knn *model = fitted;
    float *distances = (void *)((int *)scratch + model->neighbours);
    ht_points_compare(model->points, &DISTANCE, example->row, distances);
    consult(&(poll){model, scratch, outputs}, 0, distances);
}

static void predict_many(const void *fitted, const ht_examples *examples, size_t first,
                         size_t count, double *outputs) {
    const knn *model = fitted;
    g_autofree int *nearest = g_new(int, model->neighbours);
    ht_points_compare_all(model->points, &DISTANCE, ht_row_run_of(examples->rows, first, count),
                          consult, &(poll){model, nearest, outputs});
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    predict_many(fitted, &(ht_examples){.rows = rows}, 0, rows->rows, support->values);
    ht_winning_classes(support, classes);
}

static json_t *save(const void *fitted) {
    const knn *model = fitted;
    size_t rows = model->points->count;
    if (model->targets)
        return json_pack("{si so so}", "neighbours", model->neighbours, "targets",
                         ht_pack(model->targets, rows * model->outputs, sizeof(double)), "points",
                         ht_points_save(model->points));
    return json_pack("{si so so so}", "neighbours", model->neighbours, "class_weights",
                     ht_pack(model->weights, model->outputs, sizeof(double)), "classes",
                     ht_pack(model->classes, rows, sizeof(int)), "points",
                     ht_points_save(model->points));
}

static bool load_answers(const json_t *saved, int class_count, size_t rows, knn *model) {
    if (class_count == 0) {
        model->targets =
            ht_unpack_numbers(json_object_get(saved, "targets"), rows * model->outputs);
        return model->targets != NULL;
    }
    model->classes = ht_unpack(json_object_get(saved, "classes"), sizeof(int), rows);
    model->weights = ht_unpack_numbers(json_object_get(saved, "class_weights"), class_count);
    bool sound = model->classes && model->weights;
    for (size_t row = 0; sound && row < rows; row++)
        sound = model->classes[row] >= 0 && model->classes[row] < class_count &&
                model->weights[model->classes[row]] > 0;
    return sound;
}

static void *load(const json_t *saved, const ht_model_shape *shape, ht_error *error) {
    knn *model = g_new0(knn, 1);
    json_int_t neighbours = json_integer_value(json_object_get(saved, "neighbours"));
    model->points = ht_points_load(json_object_get(saved, "points"), shape->columns);
    model->outputs = shape->outputs;
    size_t rows = model->points ? model->points->count : 0;
    if (neighbours < 1 || (size_t)neighbours > rows ||
        !load_answers(saved, shape->class_count, rows, model)) {
        free_fitted(model);
        return ht_refuse_part(error, "neighbours");
    }
    model->neighbours = (int)neighbours;
    return model;
}

const ht_model ht_knn_model = {
    .choice = {"knn", "a vote of the nearest training trials"},
    .title = "k-nearest neighbours",
    .grid = {{"neighbours", {"1", "15", "45"}}},
    .bytes = bytes,
    .prepare = prepare,
    .fit = fit,
    .predict = predict,
    .regresses = true,
    .learn = learn,
    .most_examples = most_examples,
    .predict_one = predict_one,
    .predict_many = predict_many,
    .scratch_bytes = scratch_bytes,
    .save = save,
    .load = load,
    .free_fitted = free_fitted,
    .free_prepared = free_prepared,
};
