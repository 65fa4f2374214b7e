#include "classifiers/solver.h"

#include "classifiers/libsvm.h"
#include "classifiers/model_kernels.h"
#include "classifiers/working_set.h"
#include "core/memory.h"
#include "core/parallel.h"

#include <math.h>

typedef struct {
    const ht_svm_kernel *kernel;
    const ht_model_settings *settings;
    const int *classes;
    ht_census census;
    const ht_matrix *targets;
    double cost; /* of the classes' solution */
    ht_svm_solution solution;
} problem;

void ht_svm_solution_clear(ht_svm_solution *solution) {
    g_free(solution->coefficients);
    g_free(solution->offsets);
}

static ht_libsvm_kernel whole_kernel(const ht_svm_kernel *kernel) {
    ht_libsvm_kernel whole = ht_libsvm_kernel_make(kernel->count);
    for (size_t row = 0; row < kernel->count; row++)
        for (size_t column = 0; column < kernel->count; column++)
            HT_LIBSVM_AT(&whole, row, column) = kernel->values[row * kernel->count + column];
    return whole;
}

/* Ten times the cost takes up to ten times as long. */
static struct svm_model *approach_cost(const ht_libsvm_kernel *kernel, double *targets,
                                       struct svm_parameter parameters) {
    const double most_work = 5e7; /* steps times rows, about a tenth of a second */
    /* Keeps small tables well below the steps at which LIBSVM gives up, and prints that it did. */
    const size_t least_rows = 1000;
    double wanted = parameters.C, largest = 1, steps = 0;
    for (size_t row = 0; row < kernel->count; row++)
        largest = MAX(largest, HT_LIBSVM_AT(kernel, row, row));
    parameters.C = MIN(wanted, 1 / largest);
    for (;;) {
        struct svm_model *model = ht_libsvm_train(kernel, targets, parameters, &steps);
        if (parameters.C == wanted || steps * (double)MAX(kernel->count, least_rows) > most_work)
            return model;
        svm_free_and_destroy_model(&model);
        parameters.C = MIN(wanted, parameters.C * 10);
    }
}

static void take_model(const struct svm_model *model, ht_svm_solution *solution) {
    ht_matrix *coefficients = solution->coefficients;
    size_t present = model->nr_class;
    memcpy(solution->classes.labels, model->label, present * sizeof(int));
    for (size_t pair = 0; pair < present * (present - 1) / 2; pair++)
        solution->offsets[pair] = model->rho[pair];
    memset(coefficients->values, 0, coefficients->rows * coefficients->columns * sizeof(double));
    for (size_t opponent = 0; opponent < coefficients->rows; opponent++)
        for (int i = 0; i < model->l; i++)
            HT_AT(coefficients, opponent, model->sv_indices[i] - 1) = model->sv_coef[opponent][i];
}

static void solve_classes_whole(problem *task) {
    g_auto(ht_libsvm_kernel) whole = whole_kernel(task->kernel);
    g_autofree double *targets = g_new(double, whole.count);
    for (size_t row = 0; row < whole.count; row++)
        targets[row] = task->classes[row];
    ht_class_list *present = &task->census.present;
    double weights[HT_MAX_CLASSES];
    for (int slot = 0; slot < present->count; slot++)
        weights[slot] = task->census.weights[present->labels[slot]];
    struct svm_parameter parameters = {.svm_type = C_SVC,
                                       .eps = HT_SVM_TOLERANCE,
                                       .C = task->settings->svm_cost,
                                       .nr_weight = present->count,
                                       .weight_label = present->labels,
                                       .weight = weights,
                                       .shrinking = 1};
    struct svm_model *model = task->kernel->is_unscaled
                                  ? approach_cost(&whole, targets, parameters)
                                  : ht_libsvm_train(&whole, targets, parameters, NULL);
    take_model(model, &task->solution);
    task->cost = model->param.C;
    svm_free_and_destroy_model(&model);
}

static float *kernel_of_rows(const ht_svm_kernel *kernel, const int *rows, size_t count) {
    float *part = ht_array_resize(NULL, count * count, sizeof *part);
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < count; j++)
            part[i * count + j] = kernel->values[rows[i] * kernel->count + rows[j]];
    return part;
}

/* `first` and `second` are places in the solution's classes. 0 for a row of neither. */
static int side_of(const problem *task, size_t row, int first, int second) {
    const int *labels = task->solution.classes.labels;
    return (task->classes[row] == labels[first]) - (task->classes[row] == labels[second]);
}

static double cost_of(const problem *task, size_t row) {
    return task->cost * task->census.weights[task->classes[row]];
}

static bool solve_pair(const problem *task, int first, int second, double *offset) {
    size_t all = task->kernel->count, count = 0;
    g_autofree int *rows = g_new(int, all);
    g_autofree double *slopes = g_new(double, all), *limits = g_new(double, all);
    for (size_t row = 0; row < all; row++) {
        int side = side_of(task, row, first, second);
        rows[count] = (int)row;
        slopes[count] = -side;
        limits[count] = side * cost_of(task, row);
        count += side != 0;
    }
    g_autofree double *values = g_new(double, count);
    g_autofree float *part = count < all ? kernel_of_rows(task->kernel, rows, count) : NULL;
    ht_dual dual = {part ? part : task->kernel->values, count, count, slopes, limits};
    bool is_solved = ht_solve_by_working_sets(&dual, values, offset);
    for (size_t i = 0; is_solved && i < count; i++)
        HT_AT(task->solution.coefficients, limits[i] > 0 ? second - 1 : first, rows[i]) = values[i];
    return is_solved;
}

/* With every row on a bound, a range of offsets is optimal, and LIBSVM takes its middle. But if
 * rounding in the class weights leaves a row a hair off, it takes an end, where one class wins
 * nearly always. */
static bool centre_offset(const problem *task, int first, int second, double *offset) {
    size_t count = task->kernel->count;
    g_autofree double *values = g_new0(double, count);
    for (size_t row = 0; row < count; row++) {
        int side = side_of(task, row, first, second);
        if (side)
            values[row] = HT_AT(task->solution.coefficients, side > 0 ? second - 1 : first, row);
        double share = fabs(values[row]) / cost_of(task, row);
        if (MIN(share, 1 - share) > 1e-12)
            return true;
    }
    double highest = INFINITY, lowest = -INFINITY;
    for (size_t row = 0; row < count; row++) {
        int side = side_of(task, row, first, second);
        const float *line = task->kernel->values + row * count;
        double slope = ht_best_model_kernels()->mixed_dot(values, line, count) - side;
        int open_way = fabs(values[row]) < cost_of(task, row) / 2 ? side : -side;
        highest = open_way > 0 ? MIN(highest, slope) : highest;
        lowest = open_way < 0 ? MAX(lowest, slope) : lowest;
    }
    if (isfinite(highest + lowest))
        *offset = (highest + lowest) / 2;
    return true;
}

/* Until `visit` gives false. */
static bool visit_pairs(const problem *task,
                        bool (*visit)(const problem *, int first, int second, double *offset)) {
    double *offset = task->solution.offsets;
    for (int first = 0; first < task->census.present.count; first++)
        for (int second = first + 1; second < task->census.present.count; second++)
            if (!visit(task, first, second, offset++))
                return false;
    return true;
}

ht_svm_solution ht_solve_svm(const ht_svm_kernel *kernel, const int *classes,
                             const ht_model_settings *settings) {
    problem task = {kernel, settings, classes,
                    .census = ht_census_take(classes, kernel->count, settings),
                    .cost = settings->svm_cost};
    size_t present = task.census.present.count;
    task.solution =
        (ht_svm_solution){task.census.present, ht_matrix_new(present - 1, kernel->count),
                          g_new(double, present *(present - 1) / 2)};
    if (!kernel->is_convex || kernel->is_unscaled || !visit_pairs(&task, solve_pair)) {
        solve_classes_whole(&task);
        visit_pairs(&task, centre_offset);
    }
    return task.solution;
}

/* Each row has a variable that may rise and one that may fall. */
static void solve_output(void *context, size_t output, G_GNUC_UNUSED int worker) {
    const problem *task = context;
    double cost = task->settings->svm_cost, epsilon = task->settings->svm_epsilon;
    size_t count = task->kernel->count;
    g_autofree double *targets = g_new(double, count), *slopes = g_new(double, 2 * count);
    g_autofree double *limits = g_new(double, 2 * count), *values = g_new(double, 2 * count);
    for (size_t row = 0; row < count; row++) {
        targets[row] = HT_AT(task->targets, row, output);
        slopes[row] = epsilon - targets[row];
        slopes[count + row] = -epsilon - targets[row];
        limits[row] = cost;
        limits[count + row] = -cost;
    }
    double *coefficients = &HT_AT(task->solution.coefficients, output, 0);
    double *offset = &task->solution.offsets[output];
    if (ht_solve_by_working_sets(&(ht_dual){task->kernel->values, count, 2 * count, slopes, limits},
                                 values, offset)) {
        for (size_t row = 0; row < count; row++)
            coefficients[row] = values[row] + values[count + row];
        return;
    }
    g_auto(ht_libsvm_kernel) whole = whole_kernel(task->kernel);
    struct svm_parameter parameters = {
        .svm_type = EPSILON_SVR, .eps = HT_SVM_TOLERANCE, .C = cost, .p = epsilon, .shrinking = 1};
    *offset = ht_libsvm_solve(&whole, targets, parameters, coefficients);
}

ht_svm_solution ht_solve_svr(const ht_svm_kernel *kernel, const ht_matrix *targets,
                             const ht_model_settings *settings, int threads) {
    problem task = {kernel, settings, .targets = targets};
    task.solution.coefficients = ht_matrix_new(targets->columns, kernel->count);
    task.solution.offsets = g_new(double, targets->columns);
    ht_parallel_for(targets->columns, threads, solve_output, &task);
    return task.solution;
}
