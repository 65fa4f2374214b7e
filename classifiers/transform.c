/* Chains that have been fitted: fitting, applying, saving and loading. */
#include "classifiers/packed.h"
#include "classifiers/transform_step.h"
#include "core/linalg.h"

#include <math.h>
#include <string.h>

/* Finite in single precision, and far from overflow when the next step squares it. */
static const double largest_value = 1e30;

struct ht_fitted_chain {
    ht_chain chain;
    ht_learned learned[HT_MAX_CHAIN_STEPS];
    size_t outputs;
};

static ht_fitted_chain *fitted_new(const ht_chain *chain, size_t inputs) {
    ht_fitted_chain *fitted = g_new0(ht_fitted_chain, 1);
    fitted->chain = *chain;
    fitted->outputs = inputs;
    for (size_t i = 0; i < chain->count; i++)
        fitted->learned[i].parameters = fitted->chain.steps[i].parameters;
    return fitted;
}

void ht_fitted_chain_free(ht_fitted_chain *fitted) {
    for (size_t i = 0; fitted && i < fitted->chain.count; i++)
        for (size_t part = 0; part < HT_MAX_LEARNED_PARTS; part++)
            g_free(fitted->learned[i].parts[part]);
    g_free(fitted);
}

static ht_matrix *apply_step(const ht_fitted_chain *fitted, size_t step, const ht_matrix *rows) {
    ht_matrix *result = fitted->chain.steps[step].transform->apply(&fitted->learned[step], rows);
    for (size_t i = 0; i < result->rows * result->columns; i++) {
        double value = result->values[i] < largest_value ? result->values[i] : largest_value;
        result->values[i] = value > -largest_value ? value : -largest_value;
    }
    return result;
}

ht_fitted_chain *ht_chain_fit(const ht_chain *chain, const ht_training_rows *training,
                              ht_matrix **transformed) {
    ht_fitted_chain *fitted = fitted_new(chain, training->table->columns);
    g_autoptr(ht_matrix) rows = ht_matrix_rows(training->table, training->rows, training->count);
    g_autofree int *classes = ht_chain_needs_labels(chain) ? g_new(int, rows->rows) : NULL;
    for (size_t i = 0; classes && i < rows->rows; i++)
        classes[i] = training->classes[training->rows ? (size_t)training->rows[i] : i];
    for (size_t i = 0; i < chain->count; i++) {
        const ht_transform *transform = chain->steps[i].transform;
        g_autoptr(ht_matrix) input = rows;
        ht_training_rows all = {input,         NULL, input->rows, classes, training->class_count,
                                training->seed};
        fitted->learned[i].inputs = input->columns;
        rows = transform->fit ? transform->fit(&fitted->learned[i], &all) : NULL;
        if (!rows)
            rows = apply_step(fitted, i, input);
    }
    fitted->outputs = rows->columns;
    if (transformed)
        *transformed = g_steal_pointer(&rows);
    return fitted;
}

ht_matrix *ht_chain_apply(const ht_fitted_chain *fitted, const ht_matrix *table, const int *rows,
                          size_t count) {
    ht_matrix *result = ht_matrix_rows(table, rows, count);
    for (size_t i = 0; i < fitted->chain.count; i++) {
        g_autoptr(ht_matrix) input = result;
        result = apply_step(fitted, i, input);
    }
    return result;
}

size_t ht_fitted_chain_inputs(const ht_fitted_chain *fitted) {
    return fitted->learned[0].inputs;
}

size_t ht_fitted_chain_outputs(const ht_fitted_chain *fitted) {
    return fitted->outputs;
}

static json_t *save_part(const ht_matrix *part) {
    return json_pack("{sI so}", "columns", (json_int_t)part->columns, "values",
                     ht_pack(part->values, part->rows * part->columns, sizeof(double)));
}

json_t *ht_chain_save(const ht_fitted_chain *fitted) {
    json_t *steps = json_array();
    for (size_t i = 0; i < fitted->chain.count; i++) {
        json_t *parts = json_array();
        for (size_t part = 0; part < HT_MAX_LEARNED_PARTS && fitted->learned[i].parts[part]; part++)
            json_array_append_new(parts, save_part(fitted->learned[i].parts[part]));
        json_array_append_new(steps, parts);
    }
    return json_pack("{ss sI so}", "chain", fitted->chain.name, "inputs",
                     (json_int_t)ht_fitted_chain_inputs(fitted), "learned", steps);
}

/* NULL unless `saved` is whole rows of finite numbers. */
static ht_matrix *load_part(const json_t *saved) {
    size_t count = 0, columns = (size_t)json_integer_value(json_object_get(saved, "columns"));
    g_autofree double *values =
        ht_unpack_any(json_object_get(saved, "values"), sizeof *values, &count);
    if (!values || columns == 0 || count < columns || count % columns != 0)
        return NULL;
    for (size_t i = 0; i < count; i++)
        if (!isfinite(values[i]))
            return NULL;
    ht_matrix *part = ht_matrix_new(count / columns, columns);
    memcpy(part->values, values, count * sizeof *values);
    return part;
}

static bool load_steps(ht_fitted_chain *fitted, const json_t *steps, ht_error *error) {
    for (size_t i = 0; i < fitted->chain.count; i++) {
        const ht_transform *transform = fitted->chain.steps[i].transform;
        ht_learned *learned = &fitted->learned[i];
        learned->inputs = fitted->outputs;
        for (size_t part = 0; part < HT_MAX_LEARNED_PARTS; part++)
            learned->parts[part] = load_part(json_array_get(json_array_get(steps, i), part));
        fitted->outputs = transform->outputs(learned);
        if (fitted->outputs == 0)
            return ht_fail(error, "the saved transform %s is damaged; train the model again",
                           transform->choice.name);
        if (transform->needs_linalg && !ht_linalg_load(error))
            return false;
    }
    return true;
}

ht_fitted_chain *ht_chain_load(const json_t *saved, ht_error *error) {
    const char *name = json_string_value(json_object_get(saved, "chain"));
    json_int_t inputs = json_integer_value(json_object_get(saved, "inputs"));
    const json_t *steps = json_object_get(saved, "learned");
    ht_chain chain;
    if (!name || !ht_chain_parse(name, &chain, error) || inputs < 1 ||
        json_array_size(steps) != chain.count) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "the saved transforms are damaged, or from a later version of handtrace; "
                     "train the model again");
        return NULL;
    }
    g_autoptr(ht_fitted_chain) fitted = fitted_new(&chain, (size_t)inputs);
    return load_steps(fitted, steps, error) ? g_steal_pointer(&fitted) : NULL;
}
