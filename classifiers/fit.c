#include "classifiers/fit.h"

#include "classifiers/model_kernels.h"
#include "classifiers/packed.h"
#include "core/parallel.h"

enum {
    FORMAT = 1,
    EXAMPLES_IN_BLOCK = 256,
};

static ht_fit *wrap(const ht_model *model, ht_model_shape shape, void *fitted) {
    ht_fit fit = {model, shape, fitted};
    return fitted ? g_memdup2(&fit, sizeof fit) : NULL;
}

static bool check_shape(const ht_model *model, const ht_model_shape *shape, ht_error *error) {
    const char *name = model->choice.name;
    if (!model->predict_one || (shape->class_count == 0 && !model->regresses))
        return ht_fail_usage(error, "the model '%s' cannot predict %s here; choose another", name,
                             shape->class_count ? "classes" : "numbers");
    if ((model->reads_windows ? shape->step_columns : shape->columns) == 0)
        return ht_fail(error, "the model '%s' was given no inputs", name);
    if (shape->columns > HT_MAX_COLUMNS || shape->step_columns > HT_MAX_COLUMNS)
        return ht_fail(error, "a model takes at most %d inputs; use fewer", HT_MAX_COLUMNS);
    if (shape->class_count < 0 || shape->class_count > HT_MAX_CLASSES || shape->outputs < 1 ||
        shape->outputs > HT_MAX_OUTPUTS)
        return ht_fail(error, "a model predicts 1 to %d classes or 1 to %d numbers, not %zu",
                       HT_MAX_CLASSES, HT_MAX_OUTPUTS, shape->outputs);
    return true;
}

/* Of some rows. Sums of squares of such values fit in single precision. */
static bool is_moderate(const ht_model_kernels *kernels, const ht_matrix *matrix, size_t first,
                        size_t end) {
    return !matrix || first >= end ||
           kernels->are_within(&HT_AT(matrix, first, 0), (end - first) * matrix->columns, 1e9);
}

/* Steps outside the windows may hold anything. */
static bool are_moderate(const ht_examples *examples) {
    const ht_model_kernels *kernels = ht_best_model_kernels();
    ht_window seen = {0};
    for (size_t i = 0; examples->windows && i < examples->count; i++) {
        ht_window window = examples->windows[i];
        size_t first =
            window.first < seen.first ? window.first : MAX(window.first, seen.first + seen.length);
        if (!is_moderate(kernels, examples->steps, first, window.first + window.length))
            return false;
        seen = window;
    }
    return is_moderate(kernels, examples->rows, 0, examples->count) &&
           (examples->class_count || is_moderate(kernels, examples->targets, 0, examples->count));
}

static bool check_values(const ht_model *model, const ht_examples *examples,
                         const ht_model_shape *due, ht_error *error) {
    ht_model_shape shape = ht_examples_shape(examples);
    if (shape.columns != due->columns || shape.step_columns != due->step_columns ||
        shape.class_count != due->class_count || shape.outputs != due->outputs)
        return ht_fail(error, "some examples have other inputs or outputs than the model '%s'",
                       model->choice.name);
    return are_moderate(examples) ||
           ht_fail(error, "the model '%s' was given a value that is missing or beyond 1e9",
                   model->choice.name);
}

/* `due` is NULL for a new fit. */
static bool check_examples(const ht_model *model, const ht_examples *examples,
                           const ht_training *training, const ht_model_shape *due,
                           ht_error *error) {
    if (examples->count == 0)
        return ht_fail(error, "the model '%s' has no examples to learn from", model->choice.name);
    ht_model_shape shape = due ? *due : ht_examples_shape(examples);
    const ht_examples *held_out = training->held_out;
    return check_shape(model, &shape, error) && check_values(model, examples, &shape, error) &&
           (!held_out || held_out->count == 0 || check_values(model, held_out, &shape, error)) &&
           (!model->is_available || model->is_available(error));
}

static void *classify_rows(const ht_model *model, const ht_examples *examples,
                           const ht_training *training) {
    ht_random random = ht_random_stream(training->seed, 0);
    void *prepared = model->prepare(examples->rows, training->settings);
    void *fitted = model->fit(prepared, examples->classes, examples->class_count, &random);
    model->free_prepared(prepared);
    return fitted;
}

ht_fit *ht_fit_new(const ht_model *model, const ht_examples *examples, const ht_training *training,
                   ht_error *error) {
    if (!check_examples(model, examples, training, NULL, error))
        return NULL;
    void *fitted = model->learn ? model->learn(examples, training) : NULL;
    return wrap(model, ht_examples_shape(examples),
                fitted ? fitted : classify_rows(model, examples, training));
}

ht_fit *ht_fit_further(const ht_fit *fit, const ht_examples *examples, const ht_training *training,
                       ht_error *error) {
    if (!fit->model->learn_further) {
        ht_error_set(error, HT_ERROR_USAGE,
                     "the model '%s' cannot be trained further; train it anew",
                     fit->model->choice.name);
        return NULL;
    }
    if (!check_examples(fit->model, examples, training, &fit->shape, error))
        return NULL;
    return wrap(fit->model, fit->shape, fit->model->learn_further(fit->fitted, examples, training));
}

void ht_fit_free(ht_fit *fit) {
    if (fit)
        fit->model->free_fitted(fit->fitted);
    g_free(fit);
}

size_t ht_fit_scratch_bytes(const ht_fit *fit) {
    return fit->model->scratch_bytes ? fit->model->scratch_bytes(fit->fitted) : 0;
}

void ht_fit_predict_one(const ht_fit *fit, const ht_example *example, void *scratch,
                        double *outputs) {
    fit->model->predict_one(fit->fitted, example, scratch, outputs);
}

typedef struct {
    const ht_fit *fit;
    const ht_examples *examples;
    ht_matrix *outputs;
} predicting;

static void predict_block(void *context, size_t block, G_GNUC_UNUSED int worker) {
    const predicting *job = context;
    const ht_fit *fit = job->fit;
    size_t first = block * EXAMPLES_IN_BLOCK;
    size_t count = MIN(EXAMPLES_IN_BLOCK, job->examples->count - first);
    if (fit->model->predict_many) {
        fit->model->predict_many(fit->fitted, job->examples, first, count,
                                 &HT_AT(job->outputs, first, 0));
        return;
    }
    g_autofree void *scratch = g_malloc(ht_fit_scratch_bytes(fit));
    for (size_t i = first; i < first + count; i++) {
        ht_example example = ht_example_at(job->examples, i);
        ht_fit_predict_one(fit, &example, scratch, &HT_AT(job->outputs, i, 0));
    }
}

ht_matrix *ht_fit_predict(const ht_fit *fit, const ht_examples *examples, int threads) {
    predicting job = {fit, examples, ht_matrix_new(examples->count, fit->shape.outputs)};
    size_t blocks = (examples->count + EXAMPLES_IN_BLOCK - 1) / EXAMPLES_IN_BLOCK;
    ht_parallel_for(blocks, threads, predict_block, &job);
    return job.outputs;
}

json_t *ht_fit_save(const ht_fit *fit) {
    const ht_model_shape *shape = &fit->shape;
    return json_pack("{si ss si si si si so}", "format", FORMAT, "model", fit->model->choice.name,
                     "columns", (int)shape->columns, "step_columns", (int)shape->step_columns,
                     "classes", shape->class_count, "outputs", (int)shape->outputs, "fit",
                     fit->model->save(fit->fitted));
}

ht_fit *ht_fit_load(const json_t *saved, ht_error *error) {
    json_int_t format = json_integer_value(json_object_get(saved, "format"));
    if (format > FORMAT) {
        ht_error_set(error, HT_ERROR_INPUT, "its fit is from a newer handtrace; update handtrace");
        return NULL;
    }
    const char *name = json_string_value(json_object_get(saved, "model"));
    const ht_model *model = name ? ht_model_find(name) : NULL;
    json_int_t classes = json_integer_value(json_object_get(saved, "classes"));
    ht_model_shape shape = {
        .columns = json_integer_value(json_object_get(saved, "columns")),
        .step_columns = json_integer_value(json_object_get(saved, "step_columns")),
        .class_count = (int)classes,
        .outputs = json_integer_value(json_object_get(saved, "outputs")),
    };
    if (format < 1 || !model || (classes != 0 && (size_t)classes != shape.outputs) ||
        !check_shape(model, &shape, error))
        return ht_refuse_part(error, "kind of model or its size");
    return wrap(model, shape, model->load(json_object_get(saved, "fit"), &shape, error));
}
