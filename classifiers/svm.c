/* Training of support vector machines, one against one for several classes, and one for each
 * output in regression. The kernel's values do not depend on the labels, so shuffles and outputs
 * share them. */
#include "classifiers/duels.h"
#include "classifiers/libsvm.h"
#include "classifiers/model.h"
#include "classifiers/solver.h"
#include "classifiers/strata.h"
#include "classifiers/subset.h"
#include "core/memory.h"

#include <math.h>

typedef struct {
    ht_model_settings settings;
    const ht_matrix *rows;
    ht_likeness likeness;
    ht_svm_kernel kernel; /* without values when there are too many rows */
} prepared_svm;

static void write_line(void *context, size_t row, const float *similarities) {
    const ht_svm_kernel *kernel = context;
    memcpy(kernel->values + row * kernel->count, similarities, kernel->count * sizeof(float));
}

/* Of the listed rows (NULL: the first `count`). Free its values with g_free. */
static ht_svm_kernel kernel_of(const prepared_svm *prepared, const int *rows, size_t count) {
    g_autoptr(ht_matrix) listed = ht_matrix_rows(prepared->rows, rows, count);
    g_autoptr(ht_points) points = ht_points_new(listed, NULL, count);
    ht_svm_kernel kernel = prepared->kernel;
    kernel.count = count;
    kernel.values = ht_array_resize(NULL, count * count, sizeof(float));
    ht_points_compare_all(points, &prepared->likeness, ht_row_run_of(listed, 0, count), write_line,
                          &kernel);
    return kernel;
}

static size_t most_examples(const ht_model_settings *settings) {
    return (size_t)settings->svm_rows;
}

static bool subsamples(size_t rows, const ht_model_settings *settings) {
    return rows > most_examples(settings);
}

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    rows = MIN(rows, most_examples(settings));
    const size_t value_bytes = 2 * sizeof(float) + sizeof(double); /* with LIBSVM's two copies */
    return rows * (rows * value_bytes + columns * sizeof(float));
}

static double variance_of(const ht_matrix *rows, size_t column) {
    double sum = 0, squares = 0, count = (double)rows->rows;
    for (size_t row = 0; row < rows->rows; row++) {
        double difference = HT_AT(rows, row, column) - HT_AT(rows, 0, column);
        sum += difference;
        squares += difference * difference;
    }
    return squares / count - (sum / count) * (sum / count);
}

/* The two rules agree on standardised columns. */
static double default_gamma(const ht_matrix *rows, bool by_count) {
    double total = 0;
    for (size_t column = 0; column < rows->columns; column++) {
        double variance = variance_of(rows, column);
        total += by_count ? variance > 0 : variance;
    }
    return total > 0 ? CLAMP(1 / total, 1e-30, 1e30) : 1;
}

/* Standardised columns have a mean square of 1. Only kernels without a bound are slowed by more. */
static bool are_unscaled(const ht_matrix *rows, ht_likeness_kind kind) {
    const double most_mean_square = 10;
    double squares = 0;
    for (size_t i = 0; i < rows->rows * rows->columns; i++)
        squares += rows->values[i] * rows->values[i];
    return (kind == HT_LIKENESS_LINEAR || kind == HT_LIKENESS_POLYNOMIAL) &&
           squares > most_mean_square * (double)(rows->rows * rows->columns);
}

static void *prepare(const ht_matrix *rows, const ht_model_settings *settings,
                     ht_likeness_kind kind) {
    double gamma = isnan(settings->svm_gamma) ? default_gamma(rows, settings->svm_gamma_by_count)
                                              : settings->svm_gamma;
    ht_likeness likeness = {kind, (float)(gamma * settings->svm_gamma_factor),
                            (float)settings->svm_offset, settings->svm_degree};
    bool is_convex = kind != HT_LIKENESS_SIGMOID &&
                     (kind != HT_LIKENESS_POLYNOMIAL || settings->svm_offset >= 0);
    prepared_svm prepared = {*settings,
                             rows,
                             likeness,
                             {.is_convex = is_convex, .is_unscaled = are_unscaled(rows, kind)}};
    if (!subsamples(rows->rows, settings))
        prepared.kernel = kernel_of(&prepared, NULL, rows->rows);
    return g_memdup2(&prepared, sizeof prepared);
}

static void *prepare_rbf(const ht_matrix *rows, const ht_model_settings *settings) {
    return prepare(rows, settings, HT_LIKENESS_RBF);
}

static void *prepare_linear(const ht_matrix *rows, const ht_model_settings *settings) {
    return prepare(rows, settings, HT_LIKENESS_LINEAR);
}

static void *prepare_polynomial(const ht_matrix *rows, const ht_model_settings *settings) {
    return prepare(rows, settings, HT_LIKENESS_POLYNOMIAL);
}

static void *prepare_sigmoid(const ht_matrix *rows, const ht_model_settings *settings) {
    return prepare(rows, settings, HT_LIKENESS_SIGMOID);
}

static void free_prepared(void *prepared) {
    g_free(((prepared_svm *)prepared)->kernel.values);
    g_free(prepared);
}

static bool is_needed(const ht_svm_solution *solution, size_t row) {
    for (size_t i = 0; i < solution->coefficients->rows; i++)
        if (HT_AT(solution->coefficients, i, row) != 0)
            return true;
    return false;
}

/* `kept` are columns of the solution, and `rows` their prepared rows. Takes the offsets over. */
static ht_duels *keep_vectors(const prepared_svm *prepared, ht_svm_solution *solution,
                              const int *kept, const int *rows, size_t count) {
    const ht_matrix *all = solution->coefficients;
    ht_duels duels = {prepared->likeness,
                      all->rows,
                      solution->classes,
                      ht_points_new(prepared->rows, rows, count),
                      .coefficients = g_new(double, all->rows *count),
                      .offsets = g_steal_pointer(&solution->offsets)};
    for (size_t line = 0; line < all->rows; line++)
        for (size_t i = 0; i < count; i++)
            duels.coefficients[line * count + i] = HT_AT(all, line, kept[i]);
    return g_memdup2(&duels, sizeof duels);
}

static void *fit(const void *shared, const int *classes, int class_count, ht_random *random) {
    const prepared_svm *prepared = shared;
    const ht_model_settings *settings = &prepared->settings;
    size_t count = prepared->rows->rows, kept_count = 0;
    g_autofree int *rows = ht_sample_rows(ht_balances_classes(settings) ? classes : NULL,
                                          class_count, settings->svm_rows, random, &count);
    g_autofree int *labels = ht_pick_numbers(classes, rows, count);
    ht_svm_kernel kernel =
        prepared->kernel.values ? prepared->kernel : kernel_of(prepared, rows, count);
    g_auto(ht_svm_solution) solution = ht_solve_svm(&kernel, labels, settings);
    if (!prepared->kernel.values)
        g_free(kernel.values);

    g_autofree int *kept = g_new(int, count);
    int *vector_counts = g_new0(int, solution.classes.count);
    for (int slot = 0; slot < solution.classes.count; slot++)
        for (size_t i = 0; i < count; i++)
            if (labels[i] == solution.classes.labels[slot] && is_needed(&solution, i)) {
                kept[kept_count++] = (int)i;
                vector_counts[slot]++;
            }
    g_autofree int *kept_rows = ht_pick_numbers(rows, kept, kept_count);
    ht_duels *duels = keep_vectors(prepared, &solution, kept, kept_rows, kept_count);
    duels->outputs = class_count;
    duels->vector_counts = vector_counts;
    return duels;
}

static void *learn_rbf(const ht_examples *examples, const ht_training *training) {
    if (examples->class_count)
        return NULL;
    ht_random random = ht_random_stream(training->seed, 0);
    size_t count = examples->count, kept_count = 0;
    g_autofree int *listed = ht_sample_rows(NULL, 0, training->settings->svm_rows, &random, &count);
    g_autoptr(ht_matrix) rows = ht_matrix_rows(examples->rows, listed, count);
    g_autoptr(ht_matrix) targets = ht_matrix_rows(examples->targets, listed, count);
    prepared_svm *prepared = prepare_rbf(rows, training->settings);
    g_auto(ht_svm_solution) solution =
        ht_solve_svr(&prepared->kernel, targets, training->settings, training->threads);
    g_autofree int *kept = g_new(int, count);
    for (size_t row = 0; row < count; row++)
        if (row == 0 || is_needed(&solution, row)) /* a saved fit has a vector */
            kept[kept_count++] = (int)row;
    ht_duels *duels = keep_vectors(prepared, &solution, kept, kept, kept_count);
    free_prepared(prepared);
    return duels;
}

static const char LOWERS_COST[] = "takes a lower --svm-cost where the full one would take too long";

#define SVM_FUNCTIONS(kernel)                                                                      \
    .bytes = bytes, .subsamples = subsamples, .prepare = prepare_##kernel, .fit = fit,             \
    .predict = ht_duels_predict, .save = ht_duels_save, .load = ht_duels_load,                     \
    .free_fitted = ht_duels_free, .free_prepared = free_prepared

const ht_model ht_svm_model = {
    .choice = {"svm", "support vector machine with a Gaussian (RBF) kernel"},
    .title = "support vector machine",
    .grid = {{"svm-cost", {"0.1", "10"}}, {"svm-gamma-factor", {"0.2", "5"}}},
    .regresses = true,
    .most_examples = most_examples,
    .learn = learn_rbf,
    .scratch_bytes = ht_duels_scratch_bytes,
    .predict_one = ht_duels_predict_one,
    .predict_many = ht_duels_predict_many,
    SVM_FUNCTIONS(rbf),
};

const ht_model ht_linear_svm_model = {
    .choice = {"svm-linear", "support vector machine with a linear kernel"},
    .title = "linear SVM",
    .grid = {{"svm-cost", {"0.001", "0.01", "0.1"}}},
    .when_unscaled = LOWERS_COST,
    SVM_FUNCTIONS(linear),
};

const ht_model ht_polynomial_svm_model = {
    .choice = {"svm-poly", "support vector machine with a polynomial kernel"},
    .title = "polynomial SVM",
    .grid = {{"svm-cost", {"0.1", "10"}}, {"svm-offset", {"1"}}},
    .when_unscaled = LOWERS_COST,
    SVM_FUNCTIONS(polynomial),
};

const ht_model ht_sigmoid_svm_model = {
    .choice = {"svm-sigmoid", "support vector machine with a sigmoid kernel"},
    .title = "sigmoid SVM",
    .grid = {{"svm-cost", {"0.1", "10"}}, {"svm-gamma-factor", {"0.2"}}},
    SVM_FUNCTIONS(sigmoid),
};
