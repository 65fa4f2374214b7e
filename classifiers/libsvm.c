#include "classifiers/libsvm.h"

#include "core/memory.h"

#include <string.h>

/* LIBSVM reads only the `value` of each node, so every other row lies in the unread halves of the
 * nodes of the row before, which halves the memory. */
G_STATIC_ASSERT(sizeof(struct svm_node) == 2 * sizeof(double) &&
                offsetof(struct svm_node, value) == sizeof(double));

ht_libsvm_kernel ht_libsvm_kernel_make(size_t count) {
    size_t nodes = (count + 1) / 2 * (count + 1) + 1;
    ht_libsvm_kernel kernel = {count, ht_array_resize(NULL, nodes, sizeof(struct svm_node)),
                               g_new(struct svm_node *, count)};
    for (size_t row = 0; row < count; row++) {
        kernel.lines[row] = (void *)((double *)(kernel.nodes + row / 2 * (count + 1)) + row % 2);
        kernel.lines[row]->value = (double)row + 1;
    }
    return kernel;
}

void ht_libsvm_kernel_clear(ht_libsvm_kernel *kernel) {
    g_free(kernel->nodes);
    g_free(kernel->lines);
}

/* LIBSVM tells the number of its steps only to its one global print hook. */
static _Thread_local double steps_taken;

static void count_steps(const char *text) {
    const char *number = strstr(text, "#iter = ");
    if (number)
        steps_taken += g_ascii_strtod(number + strlen("#iter = "), NULL);
}

static void *set_print_hook(G_GNUC_UNUSED void *unused) {
    svm_set_print_string_function(count_steps);
    return NULL;
}

struct svm_model *ht_libsvm_train(const ht_libsvm_kernel *kernel, double *targets,
                                  struct svm_parameter parameters, double *steps) {
    static GOnce hooked = G_ONCE_INIT;
    g_once(&hooked, set_print_hook, NULL);
    parameters.kernel_type = PRECOMPUTED;
    parameters.cache_size = 1 + (double)(kernel->count * kernel->count * sizeof(float)) / (1 << 20);
    steps_taken = 0;
    struct svm_model *model =
        svm_train(&(struct svm_problem){(int)kernel->count, targets, kernel->lines}, &parameters);
    if (steps)
        *steps = steps_taken;
    return model;
}

double ht_libsvm_solve(const ht_libsvm_kernel *kernel, double *targets,
                       struct svm_parameter parameters, double *coefficients) {
    struct svm_model *model = ht_libsvm_train(kernel, targets, parameters, NULL);
    memset(coefficients, 0, kernel->count * sizeof *coefficients);
    for (int i = 0; i < model->l; i++)
        coefficients[model->sv_indices[i] - 1] = model->sv_coef[0][i];
    double offset = model->rho[0];
    svm_free_and_destroy_model(&model);
    return offset;
}
