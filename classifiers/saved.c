#include "classifiers/saved.h"

#include "classifiers/packed.h"
#include "classifiers/validation.h"
#include "core/parallel.h"

#include <math.h>

enum {
    FORMAT = 1,
    MOST_TASK_ROWS = 8192, /* enough to repay loading a large tree into the cache */
    WIDE_TASK_ROWS = 1024, /* wide rows take much memory, the more so after `poly` */
    WIDE_COLUMNS = 64,
};

static const char KIND[] = "handtrace model";

static json_t *describe_inputs(const ht_labelled_rows *table) {
    json_t *inputs = json_array();
    for (size_t column = 0; column < table->features->columns; column++) {
        ht_range range = ht_range_of(table->features, column);
        json_array_append_new(inputs,
                              json_pack("{ss s[ff] s[ff]}", "name", table->feature_names[column],
                                        "range", range.lowest, range.highest, "usual",
                                        range.usual_low, range.usual_high));
    }
    return inputs;
}

static json_t *describe_score(const ht_evaluation *evaluation) {
    const ht_model_score *best = &evaluation->models[evaluation->best_model];
    return json_pack(
        "{sf sf sf so? sb sI si sI}", "accuracy", best->accuracy, "balanced_accuracy",
        best->balanced_accuracy, "chance", evaluation->chance, "p_value",
        json_real(evaluation->verdict == HT_VERDICT_UNTESTED ? NAN : evaluation->p_value),
        "beats_chance", evaluation->verdict == HT_VERDICT_TOLD_APART, "trials",
        (json_int_t)evaluation->rows, "groups", evaluation->group_count, "candidates_tried",
        (json_int_t)evaluation->model_count);
}

static json_t *describe_settings(const ht_model_settings *settings) {
    json_t *described = json_object();
    for (const ht_option *option = ht_model_options; option->name; option++) {
        g_autofree char *text = ht_option_format(option, settings);
        json_object_set_new(described, option->name, text ? json_string(text) : json_null());
    }
    return described;
}

static void add_fit(json_t *document, const ht_labelled_rows *table, const ht_model_score *best,
                    uint64_t seed) {
    const ht_model *model = ht_model_find(best->name);
    ht_training_rows training = {table->features,    NULL, table->features->rows, table->classes,
                                 table->class_count, seed};
    g_autoptr(ht_matrix) rows = NULL;
    g_autoptr(ht_fitted_chain) chain = ht_chain_fit(&best->chain, &training, &rows);
    ht_random random = ht_random_stream(seed, HT_FIT_STREAM(0));
    void *prepared = ht_model_reads_sequences(model)
                         ? model->prepare_sequences(table->sequences, rows->rows, &best->settings)
                         : model->prepare(rows, &best->settings);
    if (ht_model_reads_sequences(model))
        json_object_set_new(document, "sequence_columns",
                            json_integer((json_int_t)table->sequences[0]->columns));
    void *fitted = model->fit(prepared, table->classes, table->class_count, &random);
    model->free_prepared(prepared);
    json_object_set_new(document, "chain", ht_chain_save(chain));
    json_object_set_new(document, "fit", model->save(fitted));
    model->free_fitted(fitted);
}

GString *ht_saved_model_make(const ht_labelled_rows *table, const ht_evaluation *evaluation,
                             uint64_t seed, json_t *origin) {
    const ht_model_score *best = &evaluation->models[evaluation->best_model];
    json_t *classes = json_array();
    for (int label = 0; label < table->class_count; label++)
        json_array_append_new(classes, json_string(table->class_names[label]));
    json_auto_t *document = json_pack(
        "{ss si ss ss ss ss so so so so so}", "kind", KIND, "format", FORMAT, "version", HT_VERSION,
        "model", best->name, "transform", best->chain.name, "label", table->label_name, "classes",
        classes, "held_out", describe_score(evaluation), "origin", origin, "model_settings",
        describe_settings(&best->settings), "inputs", describe_inputs(table));
    add_fit(document, table, best, seed);
    return ht_sealed_text(document);
}

static bool load_inputs(json_t *inputs, ht_saved_model *saved) {
    saved->input_count = json_array_size(inputs);
    saved->input_names = g_new(const char *, saved->input_count);
    saved->ranges = g_new(ht_range, saved->input_count);
    for (size_t i = 0; i < saved->input_count; i++) {
        ht_range *range = &saved->ranges[i];
        if (json_unpack(json_array_get(inputs, i), "{ss s[FF] s[FF]}", "name",
                        &saved->input_names[i], "range", &range->lowest, &range->highest, "usual",
                        &range->usual_low, &range->usual_high) != 0)
            return false;
    }
    return saved->input_count > 0;
}

static bool load_description(ht_saved_model *saved, const char **model_name) {
    json_t *classes = NULL, *inputs = NULL, *p_value = NULL, *origin = NULL;
    int beats_chance = 0;
    if (json_unpack(saved->document, "{ss ss so so so s{sF sF so sb}}", "model", model_name,
                    "label", &saved->label_name, "classes", &classes, "inputs", &inputs, "origin",
                    &origin, "held_out", "balanced_accuracy", &saved->balanced_accuracy, "chance",
                    &saved->chance, "p_value", &p_value, "beats_chance", &beats_chance) != 0 ||
        json_array_size(classes) < 2 || json_array_size(classes) > HT_MAX_CLASSES)
        return false;
    saved->origin = origin;
    saved->beats_chance = beats_chance;
    saved->p_value = json_is_number(p_value) ? json_number_value(p_value) : NAN;
    saved->class_count = (int)json_array_size(classes);
    for (int label = 0; label < saved->class_count; label++) {
        saved->class_names[label] = json_string_value(json_array_get(classes, label));
        if (!saved->class_names[label])
            return false;
    }
    return load_inputs(inputs, saved);
}

static bool load_parts(json_t *document, void *context, ht_error *error) {
    ht_saved_model *saved = context;
    saved->document = json_incref(document);
    const char *model_name = NULL;
    if (!load_description(saved, &model_name))
        return ht_fail(error, "its inputs, classes or score cannot be read");
    saved->model = ht_model_find(model_name);
    if (!saved->model || !saved->model->fit)
        return ht_fail(error, "this version has no model '%s'", model_name);
    saved->chain = ht_chain_load(json_object_get(saved->document, "chain"), error);
    if (!saved->chain)
        return false;
    if (ht_fitted_chain_inputs(saved->chain) != saved->input_count)
        return ht_fail(error, "its transform takes another number of inputs");
    saved->sequence_columns =
        json_integer_value(json_object_get(saved->document, "sequence_columns"));
    ht_model_shape shape = {ht_fitted_chain_outputs(saved->chain), saved->sequence_columns,
                            saved->class_count, saved->class_count};
    saved->fitted = saved->model->load(json_object_get(saved->document, "fit"), &shape, error);
    return saved->fitted != NULL;
}

ht_saved_model *ht_saved_model_read(const char *path, ht_error *error) {
    g_autoptr(ht_saved_model) saved = g_new0(ht_saved_model, 1);
    const ht_sealed_kind kind = {KIND, FORMAT, "model.json from 'run --label' or 'classify'",
                                 load_parts};
    return ht_sealed_read(path, &kind, saved, error) ? g_steal_pointer(&saved) : NULL;
}

void ht_saved_model_free(ht_saved_model *saved) {
    if (saved->fitted)
        saved->model->free_fitted(saved->fitted);
    g_clear_pointer(&saved->chain, ht_fitted_chain_free);
    g_free(saved->input_names);
    g_free(saved->ranges);
    json_decref(saved->document);
    g_free(saved);
}

typedef struct {
    const ht_saved_model *saved;
    const ht_matrix *rows;
    size_t task_rows;
    int *classes;
    ht_matrix *support;
} prediction;

static void predict_part(void *context, size_t task, G_GNUC_UNUSED int worker) {
    const prediction *work = context;
    size_t first = task * work->task_rows, count = MIN(work->task_rows, work->rows->rows - first);
    int listed[MOST_TASK_ROWS];
    for (size_t i = 0; i < count; i++)
        listed[i] = (int)(first + i);
    g_autoptr(ht_matrix) rows = ht_chain_apply(work->saved->chain, work->rows, listed, count);
    g_autoptr(ht_matrix) support = ht_matrix_new(count, work->support->columns);
    work->saved->model->predict(work->saved->fitted, rows, work->classes + first, support);
    memcpy(&HT_AT(work->support, first, 0), support->values,
           count * support->columns * sizeof(double));
}

ht_matrix *ht_saved_model_predict(const ht_saved_model *saved, const ht_matrix *rows, int threads,
                                  int *classes) {
    bool is_wide = MAX(rows->columns, ht_fitted_chain_outputs(saved->chain)) > WIDE_COLUMNS;
    size_t task_rows = is_wide ? WIDE_TASK_ROWS : MOST_TASK_ROWS;
    prediction work = {saved, rows, task_rows,
                       .support = ht_matrix_new(rows->rows, saved->class_count)};
    work.classes = classes;
    ht_parallel_for((rows->rows + task_rows - 1) / task_rows, threads, predict_part, &work);
    return work.support;
}
