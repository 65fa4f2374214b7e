#include "classifiers/duels.h"

#include "classifiers/model.h"
#include "classifiers/packed.h"

static const char *const KERNEL_NAMES[] = {
    [HT_LIKENESS_RBF] = "rbf",
    [HT_LIKENESS_LINEAR] = "linear",
    [HT_LIKENESS_POLYNOMIAL] = "polynomial",
    [HT_LIKENESS_SIGMOID] = "sigmoid",
};

/* A class's support is the mean over its duels of the decision value, mapped from the margin's
 * -1..1 to 0..1. */
static int hold_duels(const ht_duels *duels, const float *similarities, double *support,
                      int class_count) {
    const int *labels = duels->classes.labels, *sizes = duels->vector_counts;
    const ht_model_kernels *kernels = duels->vectors->kernels;
    int present = duels->classes.count;
    double votes[HT_MAX_CLASSES];
    for (int label = 0; label < class_count; label++)
        votes[label] = support[label] = 0;
    if (present == 1)
        votes[labels[0]] = support[labels[0]] = 1;
    const double *offset = duels->offsets;
    for (int first = 0, first_start = 0; first < present; first_start += sizes[first++]) {
        int start = first_start + sizes[first];
        for (int second = first + 1; second < present; start += sizes[second++]) {
            const double *of_first = duels->coefficients + (second - 1) * duels->vectors->count;
            const double *of_second = duels->coefficients + first * duels->vectors->count;
            double decision =
                kernels->mixed_dot(of_first + first_start, similarities + first_start,
                                   sizes[first]) +
                kernels->mixed_dot(of_second + start, similarities + start, sizes[second]) -
                *offset++;
            votes[labels[decision > 0 ? first : second]]++;
            double share = (1 + CLAMP(decision, -1, 1)) / 2;
            support[labels[first]] += share / (present - 1);
            support[labels[second]] += (1 - share) / (present - 1);
        }
    }
    return ht_winning_class(votes, class_count);
}

typedef struct {
    const ht_duels *duels;
    double *outputs;
    int *classes; /* may be NULL */
} deciding;

static void decide(void *context, size_t row, const float *similarities) {
    const deciding *job = context;
    const ht_duels *duels = job->duels;
    const ht_points *vectors = duels->vectors;
    double *outputs = job->outputs + row * duels->outputs;
    if (duels->classes.count == 0) {
        for (size_t i = 0; i < duels->outputs; i++)
            outputs[i] = vectors->kernels->mixed_dot(duels->coefficients + i * vectors->count,
                                                     similarities, vectors->count) -
                         duels->offsets[i];
        return;
    }
    int winner = hold_duels(duels, similarities, outputs, (int)duels->outputs);
    if (job->classes)
        job->classes[row] = winner;
}

void ht_duels_predict(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support) {
    const ht_duels *duels = fitted;
    ht_points_compare_all(duels->vectors, &duels->likeness, ht_row_run_of(rows, 0, rows->rows),
                          decide, &(deciding){duels, support->values, classes});
}

size_t ht_duels_scratch_bytes(const void *fitted) {
    return ht_points_result_bytes(((const ht_duels *)fitted)->vectors);
}

void ht_duels_predict_one(const void *fitted, const ht_example *example, void *scratch,
                          double *outputs) {
    const ht_duels *duels = fitted;
    ht_points_compare(duels->vectors, &duels->likeness, example->row, scratch);
    decide(&(deciding){duels, outputs, NULL}, 0, scratch);
}

void ht_duels_predict_many(const void *fitted, const ht_examples *examples, size_t first,
                           size_t count, double *outputs) {
    const ht_duels *duels = fitted;
    ht_points_compare_all(duels->vectors, &duels->likeness,
                          ht_row_run_of(examples->rows, first, count), decide,
                          &(deciding){duels, outputs, NULL});
}

static size_t coefficient_count(const ht_duels *duels) {
    size_t rows = duels->classes.count ? (size_t)duels->classes.count - 1 : duels->outputs;
    return rows * duels->vectors->count;
}

static size_t offset_count(const ht_duels *duels) {
    size_t classes = (size_t)duels->classes.count;
    return classes ? classes * (classes - 1) / 2 : duels->outputs;
}

json_t *ht_duels_save(const void *fitted) {
    const ht_duels *duels = fitted;
    const ht_likeness *kernel = &duels->likeness;
    return json_pack("{s{ss sf sf si} so so so so so}", "kernel", "name",
                     KERNEL_NAMES[kernel->kind], "gamma", kernel->gamma, "offset", kernel->offset,
                     "degree", kernel->degree, "classes", ht_class_list_save(&duels->classes),
                     "vector_counts",
                     ht_pack(duels->vector_counts, duels->classes.count, sizeof(int)), "offsets",
                     ht_pack(duels->offsets, offset_count(duels), sizeof(double)), "coefficients",
                     ht_pack(duels->coefficients, coefficient_count(duels), sizeof(double)),
                     "vectors", ht_points_save(duels->vectors));
}

static bool load_kernel(json_t *saved, ht_likeness *kernel) {
    const char *name = NULL;
    double gamma = 0, offset = 0;
    if (json_unpack(saved, "{ss sF sF si}", "name", &name, "gamma", &gamma, "offset", &offset,
                    "degree", &kernel->degree) != 0)
        return false;
    kernel->gamma = ht_single(gamma);
    kernel->offset = ht_single(offset);
    for (kernel->kind = 0; kernel->kind < G_N_ELEMENTS(KERNEL_NAMES); kernel->kind++)
        if (g_str_equal(name, KERNEL_NAMES[kernel->kind]))
            return gamma > 0 && kernel->degree >= 1 && kernel->degree <= HT_MAX_SVM_DEGREE;
    return false;
}

static bool load_parts(const json_t *saved, size_t columns, int class_count, ht_duels *duels) {
    duels->vectors = ht_points_load(json_object_get(saved, "vectors"), columns);
    if (!duels->vectors || !load_kernel(json_object_get(saved, "kernel"), &duels->likeness) ||
        (class_count &&
         !ht_class_list_load(json_object_get(saved, "classes"), class_count, &duels->classes)))
        return false;
    size_t present = duels->classes.count, counted = 0;
    duels->vector_counts = ht_unpack(json_object_get(saved, "vector_counts"), sizeof(int), present);
    duels->offsets = ht_unpack_numbers(json_object_get(saved, "offsets"), offset_count(duels));
    duels->coefficients =
        ht_unpack_numbers(json_object_get(saved, "coefficients"), coefficient_count(duels));
    if (!duels->vector_counts || !duels->offsets || !duels->coefficients)
        return false;
    for (size_t slot = 0; slot < present; slot++)
        counted += (unsigned)duels->vector_counts[slot];
    return class_count == 0 || counted == duels->vectors->count;
}

void *ht_duels_load(const json_t *saved, const ht_model_shape *shape, ht_error *error) {
    ht_duels *duels = g_new0(ht_duels, 1);
    duels->outputs = shape->outputs;
    if (load_parts(saved, shape->columns, shape->class_count, duels))
        return duels;
    ht_duels_free(duels);
    return ht_refuse_part(error, "support vectors");
}

void ht_duels_free(void *fitted) {
    ht_duels *duels = fitted;
    g_clear_pointer(&duels->vectors, ht_points_unref);
    g_free(duels->vector_counts);
    g_free(duels->coefficients);
    g_free(duels->offsets);
    g_free(duels);
}
