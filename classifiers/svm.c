/* A support vector machine with a Gaussian (RBF) kernel, one against one for several classes.
 * LIBSVM solves the optimisation. The kernel values, which are most of its usual work and do not
 * depend on the labels, come from a vector kernel and are handed to it as precomputed. */
#include "classifiers/model.h"
#include "classifiers/model_kernels.h"
#include "classifiers/strata.h"

#include <math.h>
#include <svm.h>
#include <sys/mman.h>

/* Points laid out for the vector kernel. */
typedef struct {
    const ht_model_kernels *kernels;
    size_t columns, block_count;
    float gamma;
    float *blocks;
} point_set;

typedef struct {
    ht_model_settings settings;
    const ht_matrix *rows;
    float gamma;
    struct svm_node *similarities; /* NULL when there are too many rows */
} prepared_svm;

typedef struct {
    struct svm_model *model; /* its own support vectors are not to be read */
    point_set vectors;
} fitted_svm;

/* Of the listed rows (NULL: the first `count`). */
static point_set point_set_make(const prepared_svm *prepared, const int *rows, size_t count) {
    point_set set = {
        .kernels = HT_SELECT_KERNELS(ht_model_kernel_table, ht_cpu_best_isa()),
        .columns = prepared->rows->columns,
        .block_count = count / HT_RBF_BLOCK + 1,
        .gamma = prepared->gamma,
    };
    set.blocks = g_aligned_alloc0(set.block_count * set.columns, sizeof(float[HT_RBF_BLOCK]), 64);
    for (size_t i = 0; i < count; i++) {
        float *point = set.blocks + (i - i % HT_RBF_BLOCK) * set.columns + i % HT_RBF_BLOCK;
        for (size_t column = 0; column < set.columns; column++)
            point[column * HT_RBF_BLOCK] =
                (float)HT_AT(prepared->rows, rows ? (size_t)rows[i] : i, column);
    }
    return set;
}

static float *new_similarities(const point_set *set) {
    return g_new(float, set->block_count *HT_RBF_BLOCK + set->columns);
}

/* `similarities` is from new_similarities, which leaves room at its end for the point. */
static void compare_with_set(const point_set *set, const double *row, float *similarities) {
    float *point = similarities + set->block_count * HT_RBF_BLOCK;
    for (size_t column = 0; column < set->columns; column++)
        point[column] = (float)row[column];
    set->kernels->rbf(point, set->blocks, set->block_count, set->columns, set->gamma, similarities);
}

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

/* LIBSVM's form: for each row, its number from 1 and then its `count` kernel values. */
static struct svm_node *kernel_matrix(const prepared_svm *prepared, const int *rows, size_t count) {
    point_set set = point_set_make(prepared, rows, count);
    g_autofree float *similarities = new_similarities(&set);
    struct svm_node *matrix = new_nodes(count * (count + 1)), *node = matrix;
    for (size_t i = 0; i < count; i++) {
        compare_with_set(&set, &HT_AT(prepared->rows, rows ? (size_t)rows[i] : i, 0), similarities);
        *node++ = (struct svm_node){0, (double)i + 1};
        for (size_t other = 0; other < count; other++)
            *node++ = (struct svm_node){(int)other + 1, similarities[other]};
    }
    g_aligned_free(set.blocks);
    return matrix;
}

static bool subsamples(size_t rows, const ht_model_settings *settings) {
    return rows > (size_t)settings->svm_rows;
}

static size_t bytes(size_t rows, size_t columns, const ht_model_settings *settings) {
    rows = MIN(rows, (size_t)settings->svm_rows);
    return rows * (rows * (sizeof(struct svm_node) + sizeof(float)) + columns * sizeof(float));
}

static size_t count_varying_columns(const ht_matrix *rows) {
    size_t count = 0;
    for (size_t column = 0; column < rows->columns; column++) {
        size_t row = 1;
        while (row < rows->rows && HT_AT(rows, row, column) == HT_AT(rows, 0, column))
            row++;
        count += row < rows->rows;
    }
    return count;
}

static void print_nothing(G_GNUC_UNUSED const char *text) {
}

static void *silence_libsvm(G_GNUC_UNUSED void *unused) {
    svm_set_print_string_function(print_nothing);
    return NULL;
}

static void *prepare(const ht_matrix *rows, const ht_model_settings *settings) {
    static GOnce silenced = G_ONCE_INIT;
    g_once(&silenced, silence_libsvm, NULL);
    size_t varying = count_varying_columns(rows);
    double gamma = isnan(settings->svm_gamma) ? 1.0 / (double)MAX(varying, 1) : settings->svm_gamma;
    prepared_svm prepared = {*settings, rows, (float)(gamma * settings->svm_gamma_factor), NULL};
    if (!subsamples(rows->rows, settings))
        prepared.similarities = kernel_matrix(&prepared, NULL, rows->rows);
    return g_memdup2(&prepared, sizeof prepared);
}

static void free_prepared(void *prepared) {
    g_aligned_free(((prepared_svm *)prepared)->similarities);
    g_free(prepared);
}

/* At most `limit` random rows, shared out between the classes as evenly as their sizes allow. */
static size_t sample_rows(const int *classes, size_t count, int class_count, size_t limit,
                          ht_random *random, int *rows) {
    g_auto(ht_strata) by_class = ht_strata_make(classes, count, class_count);
    for (int label = 0; label < class_count; label++)
        ht_random_shuffle(random, ht_stratum_rows(&by_class, label),
                          ht_stratum_size(&by_class, label));
    size_t taken = 0;
    for (int round = 0; taken < limit; round++)
        for (int label = 0; label < class_count && taken < limit; label++)
            if (round < ht_stratum_size(&by_class, label))
                rows[taken++] = ht_stratum_rows(&by_class, label)[round];
    return taken;
}

static struct svm_model *solve(struct svm_node *matrix, const int *rows, size_t count,
                               const int *classes, double cost) {
    g_autofree double *targets = g_new(double, count);
    g_autofree struct svm_node **lines = g_new(struct svm_node *, count);
    int sizes[HT_MAX_CLASSES] = {0}, labels[HT_MAX_CLASSES], present = 0;
    for (size_t i = 0; i < count; i++) {
        int label = classes[rows[i]];
        targets[i] = label;
        lines[i] = matrix + i * (count + 1);
        if (sizes[label]++ == 0)
            labels[present++] = label;
    }
    double weights[HT_MAX_CLASSES];
    for (int i = 0; i < present; i++)
        weights[i] = (double)count / (present * sizes[labels[i]]);
    struct svm_parameter parameters = {
        .svm_type = C_SVC,
        .kernel_type = PRECOMPUTED,
        .cache_size = 1 + (double)(count * count * sizeof(float)) / (1 << 20),
        .eps = 1e-3,
        .C = cost,
        .nr_weight = present,
        .weight_label = labels,
        .weight = weights,
        .shrinking = 1,
    };
    return svm_train(&(struct svm_problem){(int)count, targets, lines}, &parameters);
}

static void *fit(const void *shared, const int *classes, int class_count, ht_random *random) {
    const prepared_svm *prepared = shared;
    size_t count = prepared->rows->rows;
    g_autofree int *rows = g_new(int, count);
    struct svm_node *sample_matrix = NULL;
    if (prepared->similarities) {
        for (size_t row = 0; row < count; row++)
            rows[row] = (int)row;
    } else {
        count = sample_rows(classes, count, class_count, prepared->settings.svm_rows, random, rows);
        sample_matrix = kernel_matrix(prepared, rows, count);
    }
    struct svm_model *model = solve(sample_matrix ? sample_matrix : prepared->similarities, rows,
                                    count, classes, prepared->settings.svm_cost);
    g_aligned_free(sample_matrix);
    g_autofree int *vector_rows = g_new(int, model->l);
    for (int i = 0; i < model->l; i++)
        vector_rows[i] = rows[model->sv_indices[i] - 1];
    fitted_svm fitted = {model, point_set_make(prepared, vector_rows, model->l)};
    return g_memdup2(&fitted, sizeof fitted);
}

static void free_fitted(void *fitted) {
    fitted_svm *svm = fitted;
    svm_free_and_destroy_model(&svm->model);
    g_aligned_free(svm->vectors.blocks);
    g_free(svm);
}

/* A class's support is the mean over its duels of the decision value, mapped from the margin's
 * -1..1 to 0..1. */
static int hold_duels(const struct svm_model *model, const float *similarities, double *support,
                      int class_count) {
    double votes[HT_MAX_CLASSES];
    for (int label = 0; label < class_count; label++)
        votes[label] = support[label] = 0;
    if (model->nr_class == 1)
        votes[model->label[0]] = support[model->label[0]] = 1;
    const double *offset = model->rho;
    for (int first = 0, first_start = 0; first < model->nr_class; first++) {
        int start = first_start + model->nSV[first];
        for (int second = first + 1; second < model->nr_class; start += model->nSV[second++]) {
            double decision = -*offset++;
            for (int i = first_start; i < first_start + model->nSV[first]; i++)
                decision += model->sv_coef[second - 1][i] * similarities[i];
            for (int i = start; i < start + model->nSV[second]; i++)
                decision += model->sv_coef[first][i] * similarities[i];
            votes[model->label[decision > 0 ? first : second]]++;
            double share = (1 + CLAMP(decision, -1, 1)) / 2;
            support[model->label[first]] += share / (model->nr_class - 1);
            support[model->label[second]] += (1 - share) / (model->nr_class - 1);
        }
        first_start += model->nSV[first];
    }
    return ht_winning_class(votes, class_count);
}

static void predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    const fitted_svm *svm = fitted;
    g_autofree float *similarities = new_similarities(&svm->vectors);
    for (size_t row = 0; row < rows->rows; row++) {
        compare_with_set(&svm->vectors, &HT_AT(rows, row, 0), similarities);
        classes[row] =
            hold_duels(svm->model, similarities, &HT_AT(support, row, 0), (int)support->columns);
    }
}

const ht_model ht_svm_model = {
    .choice = {"svm", "support vector machine with a Gaussian kernel and class weights"},
    .title = "support vector machine",
    .grid = {{"svm-cost", {"0.1", "10"}}, {"svm-gamma-factor", {"0.2", "5"}}},
    .bytes = bytes,
    .subsamples = subsamples,
    .prepare = prepare,
    .fit = fit,
    .predict = predict,
    .free_fitted = free_fitted,
    .free_prepared = free_prepared,
};
