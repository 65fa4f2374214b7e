/* Training of support vector machines, one against one for several classes.
 * LIBSVM solves the optimisation. The kernel values, which are most of its usual work and do not
 * depend on the labels, come from a vector kernel and are handed to it as precomputed. */
#include "classifiers/duels.h"
#include "classifiers/model.h"
#include "classifiers/solver.h"
#include "classifiers/strata.h"

#include <math.h>
#include <sys/mman.h>

typedef struct {
    ht_model_settings settings;
    const ht_matrix *rows;
    ht_likeness likeness;
    bool is_unscaled;
    struct svm_node *similarities; /* NULL when there are too many rows */
} prepared_svm;

/* LIBSVM reads the head of every row for each row that it needs, which on ordinary pages is a miss
 * in the address cache every time. Free it with g_aligned_free. */
static struct svm_node *new_nodes(size_t count) {
    const size_t huge_page = 2 << 20, size = count * sizeof(struct svm_node);
    if (size < huge_page)
        return g_aligned_alloc(1, size, sizeof(struct svm_node));
    size_t pages = size / huge_page + 1;
    struct svm_node *nodes = g_aligned_alloc(pages, huge_page, huge_page);
#ifdef MADV_HUGEPAGE
    madvise(nodes, pages * huge_page, MADV_HUGEPAGE);
#endif
    return nodes;
}

/* As ht_solve_svm takes it, of the listed rows (NULL: the first `count`). */
static struct svm_node *kernel_matrix(const prepared_svm *prepared, const int *rows, size_t count) {
    g_autoptr(ht_points) points = ht_points_new(prepared->rows, rows, count);
    g_autofree float *similarities = ht_points_new_results(points);
    struct svm_node *matrix = new_nodes(count * (count + 1)), *node = matrix;
    for (size_t i = 0; i < count; i++) {
        ht_points_compare(points, &prepared->likeness,
                          &HT_AT(prepared->rows, rows ? (size_t)rows[i] : i, 0), similarities);
        *node++ = (struct svm_node){0, (double)i + 1};
        for (size_t other = 0; other < count; other++)
            *node++ = (struct svm_node){(int)other + 1, similarities[other]};
    }
    return matrix;
}

static bool subsamples(size_t rows, const ht_model_settings *settings) {
    return rows > (size_t)settings->svm_rows;
}

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    rows = MIN(rows, (size_t)settings->svm_rows);
    return rows * (rows * (sizeof(struct svm_node) + sizeof(float)) + columns * sizeof(float));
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
    prepared_svm prepared = {*settings, rows, likeness, are_unscaled(rows, kind), NULL};
    if (!subsamples(rows->rows, settings))
        prepared.similarities = kernel_matrix(&prepared, NULL, rows->rows);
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
    g_aligned_free(((prepared_svm *)prepared)->similarities);
    g_free(prepared);
}

static ht_duels *copy_solution(const prepared_svm *prepared, const struct svm_model *model,
                               const int *rows) {
    size_t count = model->l;
    g_autofree int *vector_rows = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        vector_rows[i] = rows[model->sv_indices[i] - 1];
    ht_duels duels = {
        .likeness = prepared->likeness,
        .classes.count = model->nr_class,
        .vectors = ht_points_new(prepared->rows, vector_rows, count),
        .vector_counts = g_memdup2(model->nSV, model->nr_class * sizeof(int)),
        .coefficients = g_new(double, (model->nr_class - 1) * count),
    };
    memcpy(duels.classes.labels, model->label, model->nr_class * sizeof(int));
    duels.offsets = g_memdup2(model->rho, ht_duel_count(&duels) * sizeof(double));
    for (int opponent = 0; opponent < model->nr_class - 1; opponent++)
        for (size_t i = 0; i < count; i++)
            duels.coefficients[opponent * count + i] = model->sv_coef[opponent][i];
    return g_memdup2(&duels, sizeof duels);
}

static void *fit(const void *shared, const int *classes, int class_count, ht_random *random) {
    const prepared_svm *prepared = shared;
    const ht_model_settings *settings = &prepared->settings;
    size_t count = prepared->rows->rows;
    g_autofree int *rows = g_new(int, count);
    for (size_t row = 0; row < count; row++)
        rows[row] = (int)row;
    struct svm_node *sample_matrix = NULL;
    if (!prepared->similarities) {
        if (ht_balances_classes(settings))
            ht_sample_evenly(classes, count, class_count, settings->svm_rows, random, rows);
        else
            ht_random_shuffle(random, rows, count);
        count = settings->svm_rows;
        sample_matrix = kernel_matrix(prepared, rows, count);
    }
    g_autofree int *labels = g_new(int, count);
    for (size_t i = 0; i < count; i++)
        labels[i] = classes[rows[i]];
    struct svm_model *model = ht_solve_svm(sample_matrix ? sample_matrix : prepared->similarities,
                                           count, labels, settings, prepared->is_unscaled);
    ht_duels *duels = copy_solution(prepared, model, rows);
    svm_free_and_destroy_model(&model);
    g_aligned_free(sample_matrix);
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
