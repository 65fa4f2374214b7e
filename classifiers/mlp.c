/* A multilayer perceptron, trained on the cross-entropy in shuffled batches. Its start, penalty,
 * batch size and rule for stopping are those of scikit-learn's MLPClassifier. */
#include "classifiers/census.h"
#include "classifiers/model.h"
#include "classifiers/network.h"
#include "classifiers/optimiser.h"
#include "classifiers/packed.h"
#include "classifiers/single.h"

#include <math.h>

enum {
    BATCH_ROWS = 200
};

static const double least_gain = 1e-4, least_rate = 1e-6, rate_divisor = 5;

typedef struct {
    ht_class_list classes;
    ht_network *network;
} perceptron;

typedef struct {
    ht_model_settings settings;
    size_t rows, columns;
    float values[]; /* row after row */
} plain_rows;

static void *prepare(const ht_matrix *rows, const ht_model_settings *settings) {
    plain_rows *plain = g_malloc(sizeof *plain + rows->rows * rows->columns * sizeof(float));
    *plain = (plain_rows){*settings, rows->rows, rows->columns};
    ht_singles(rows->values, rows->rows * rows->columns, plain->values);
    return plain;
}

typedef struct {
    const plain_rows *prepared;
    const int *classes;
    ht_census census;
    ht_pass pass;
} training;

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    size_t floats = rows * columns, inputs = columns;
    for (int i = 0; i < settings->mlp_layers.count; i++) {
        size_t units = settings->mlp_layers.units[i];
        floats += units * (5 * inputs + 2 * (size_t)BATCH_ROWS);
        inputs = units;
    }
    return floats * sizeof(float);
}

/* Leaves the gradients in the pass, and gives the batch's summed loss. */
static double learn_from(const training *work, const int *rows, size_t count) {
    const plain_rows *table = work->prepared;
    const ht_class_list *present = &work->census.present;
    for (size_t i = 0; i < count; i++)
        memcpy(work->pass.inputs + i * table->columns, table->values + rows[i] * table->columns,
               table->columns * sizeof(float));
    ht_pass_forward(&work->pass, count);
    int fixed = present->count - ht_score_count(present);
    double loss = 0;
    for (size_t i = 0; i < count; i++) {
        int label = work->classes[rows[i]], own = work->census.slots[label];
        float shares[HT_MAX_CLASSES], weight = (float)work->census.weights[label];
        ht_shares_of_scores(present, ht_pass_outputs(&work->pass, i), shares);
        loss -= weight * logf(shares[own]);
        shares[own] -= 1;
        float *slopes = ht_pass_slopes(&work->pass, i);
        for (int slot = fixed; slot < present->count; slot++)
            slopes[slot - fixed] = shares[slot] * (weight / (float)count);
    }
    float penalty = (float)(table->settings.mlp_penalty / (double)count);
    return loss + (double)count * ht_pass_backward(&work->pass, count, penalty);
}

static void train(const training *work, ht_network *network, ht_random *random) {
    const ht_model_settings *settings = &work->prepared->settings;
    size_t rows = work->prepared->rows;
    bool is_adam = g_str_equal(settings->mlp_solver, "adam");
    g_auto(ht_optimiser) optimiser =
        ht_optimiser_make(is_adam ? HT_OPTIMISER_ADAM : HT_OPTIMISER_NESTEROV, settings->mlp_rate,
                          network->parameter_count);
    g_autofree int *order = g_new(int, rows);
    for (size_t row = 0; row < rows; row++)
        order[row] = (int)row;
    double best_loss = INFINITY;
    for (int epoch = 0, stalled = 0; epoch < settings->mlp_epochs; epoch++) {
        ht_random_shuffle(random, order, rows);
        double loss = 0;
        for (size_t first = 0; first < rows; first += BATCH_ROWS) {
            loss += learn_from(work, order + first, MIN(BATCH_ROWS, rows - first)) / (double)rows;
            optimiser.step(&optimiser, work->pass.gradients, network->parameters);
        }
        stalled = loss <= best_loss - least_gain ? 0 : stalled + 1;
        best_loss = fmin(best_loss, loss);
        if (stalled <= settings->mlp_patience)
            continue;
        if (is_adam || optimiser.rate <= least_rate)
            break;
        optimiser.rate /= rate_divisor;
        stalled = 0;
    }
}

static void *fit(const void *shared, const int *classes, G_GNUC_UNUSED int class_count,
                 ht_random *random) {
    const plain_rows *prepared = shared;
    ht_census census = ht_census_take(classes, prepared->rows, &prepared->settings);
    perceptron fitted = {census.present,
                         ht_network_new(prepared->columns, &prepared->settings.mlp_layers,
                                        ht_score_count(&census.present), random)};
    g_auto(ht_pass) pass = ht_pass_make(fitted.network, MIN(BATCH_ROWS, prepared->rows));
    train(&(training){prepared, classes, census, pass}, fitted.network, random);
    return g_memdup2(&fitted, sizeof fitted);
}

static void free_fitted(void *fitted) {
    ht_network_free(((perceptron *)fitted)->network);
    g_free(fitted);
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    const perceptron *model = fitted;
    g_auto(ht_pass) pass = ht_pass_make(model->network, BATCH_ROWS);
    for (size_t first = 0; first < rows->rows; first += BATCH_ROWS) {
        size_t count = MIN(BATCH_ROWS, rows->rows - first);
        ht_singles(&HT_AT(rows, first, 0), count * rows->columns, pass.inputs);
        ht_pass_forward(&pass, count);
        for (size_t i = 0; i < count; i++)
            classes[first + i] =
                ht_support_of_scores(&model->classes, ht_pass_outputs(&pass, i),
                                     &HT_AT(support, first + i, 0), (int)support->columns);
    }
}

static json_t *save(const void *fitted) {
    const perceptron *model = fitted;
    return json_pack("{so so}", "classes", ht_class_list_save(&model->classes), "network",
                     ht_network_save(model->network));
}

static void *load(const json_t *saved, const ht_model_shape *shape, ht_error *error) {
    perceptron model = {0};
    if (ht_class_list_load(json_object_get(saved, "classes"), shape->class_count, &model.classes))
        model.network = ht_network_load(json_object_get(saved, "network"), shape->columns,
                                        ht_score_count(&model.classes));
    return model.network ? g_memdup2(&model, sizeof model) : ht_refuse_part(error, "network");
}

const ht_model ht_mlp_model = {
    .choice = {"mlp", "multilayer perceptron with rectified units"},
    .title = "multilayer perceptron",
    .grid = {{"mlp-penalty", {"0.1", "1", "10"}}},
    .bytes = bytes,
    .prepare = prepare,
    .fit = fit,
    .predict = predict,
    .save = save,
    .load = load,
    .free_fitted = free_fitted,
    .free_prepared = g_free,
};
