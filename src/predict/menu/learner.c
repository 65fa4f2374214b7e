#include "predict/menu/learner.h"

#include "classifiers/transform_step.h"
#include "predict/dealing.h"

#include <string.h>

enum {
    MOST_SENTENCES = 600 /* for the components; more would only cost time */
};

#define LIST(array) (const int *)(array)->data, (array)->len

static ht_matrix *distinct_sentences(const ht_menu_inputs *inputs, const GArray *training) {
    g_autofree bool *is_seen = g_new0(bool, inputs->sentences->rows);
    g_autofree int *rows = g_new(int, inputs->sentences->rows);
    size_t count = 0;
    for (guint i = 0; i < training->len; i++) {
        int row = inputs->sentence_rows[g_array_index(training, int, i)];
        if (!is_seen[row])
            rows[count++] = row;
        is_seen[row] = true;
    }
    size_t kept = MIN(count, MOST_SENTENCES);
    for (size_t i = 0; i < kept; i++)
        rows[i] = rows[i * count / kept];
    return ht_matrix_rows(inputs->sentences, rows, kept);
}

static ht_matrix *unscaled(const ht_menu_encoder *encoder, const ht_menu_inputs *inputs) {
    ht_learned reduction = {.parts = {encoder->centre, encoder->axes}};
    g_autoptr(ht_matrix) components = ht_pca_transform.apply(&reduction, inputs->sentences);
    ht_matrix *rows = ht_matrix_new(inputs->named->rows, HT_MENU_INPUTS + components->columns);
    for (size_t i = 0; i < rows->rows; i++) {
        memcpy(&HT_AT(rows, i, 0), &HT_AT(inputs->named, i, 0), HT_MENU_INPUTS * sizeof(double));
        memcpy(&HT_AT(rows, i, HT_MENU_INPUTS), &HT_AT(components, inputs->sentence_rows[i], 0),
               components->columns * sizeof(double));
    }
    return rows;
}

ht_menu_encoder ht_menu_encoder_fit(const ht_menu_log *log, const GArray *training,
                                    int components) {
    g_autoptr(ht_matrix) sentences = distinct_sentences(log->inputs, training);
    ht_learned reduction = {.parameters = (double[]){components}, .inputs = sentences->columns};
    ht_pca_transform.fit(&reduction, &(ht_training_rows){.table = sentences});
    ht_menu_encoder encoder = {reduction.parts[0], reduction.parts[1],
                               .measure_scales = ht_scales_fit(log->measures, LIST(training))};
    g_autoptr(ht_matrix) rows = unscaled(&encoder, log->inputs);
    encoder.scales = ht_scales_fit(rows, LIST(training));
    /* The likenesses of unrelated words can be zeros but for rounding. */
    for (size_t i = 0; i < rows->columns; i++)
        if (encoder.scales[i].deviation < 1e-9)
            encoder.scales[i].deviation = 0;
    return encoder;
}

void ht_menu_encoder_clear(ht_menu_encoder *encoder) {
    g_free(encoder->centre);
    g_free(encoder->axes);
    g_free(encoder->scales);
    g_free(encoder->measure_scales);
}

ht_matrix *ht_menu_encode(const ht_menu_encoder *encoder, const ht_menu_inputs *inputs) {
    g_autoptr(ht_matrix) rows = unscaled(encoder, inputs);
    return ht_scales_apply(encoder->scales, rows, NULL, rows->rows);
}

static ht_matrix *visible_columns(const ht_menu_view *view) {
    size_t columns[HT_MENU_INPUTS + HT_MENU_MOST_COMPONENTS], count = 0;
    for (size_t i = 0; i < view->encoded->columns; i++)
        if (!(view->hidden & (i < HT_MENU_INPUTS ? ht_menu_input_table[i].group : HT_MENU_MEANING)))
            columns[count++] = i;
    ht_matrix *visible = ht_matrix_new(view->encoded->rows, count);
    for (size_t row = 0; row < visible->rows; row++)
        for (size_t i = 0; i < count; i++)
            HT_AT(visible, row, i) = HT_AT(view->encoded, row, columns[i]);
    return visible;
}

/* A task is its own row, and the end of a window of its user's tasks. */
static ht_examples examples_of(const ht_menu_view *view, const GArray *tasks) {
    ht_matrix *steps = visible_columns(view);
    ht_window *windows = g_new(ht_window, tasks->len);
    size_t previous = view->hidden & HT_MENU_HISTORY ? 0 : view->inputs->previous_tasks;
    for (guint i = 0; i < tasks->len; i++) {
        size_t task = (size_t)g_array_index(tasks, int, i);
        size_t before = MIN(previous, view->inputs->tasks[task].done_before);
        windows[i] = (ht_window){task - before, before + 1};
    }
    return (ht_examples){tasks->len, ht_matrix_rows(steps, LIST(tasks)), .steps = steps,
                         .windows = windows};
}

static void examples_clear(ht_examples *examples) {
    g_free((void *)examples->rows);
    g_free((void *)examples->steps);
    g_free((void *)examples->windows);
    g_free((void *)examples->targets);
}

/* A study has a thousand noisy tasks or so, which calls for stronger penalties than reaches do. */
static ht_model_settings model_settings(const ht_menu_settings *settings) {
    ht_model_settings model = ht_model_defaults();
    model.linear_penalty = 10;
    model.leaf_size = 5;
    model.lstm.units = settings->units;
    model.lstm.epochs = settings->epochs;
    model.lstm.dropout = settings->dropout;
    model.lstm.rate = 0.01;
    model.lstm.penalty = 0.02;
    return model;
}

ht_fit *ht_menu_learn(const ht_menu_view *view, const ht_matrix *measures, const GArray *training,
                      const ht_menu_settings *settings, uint64_t seed, ht_error *error) {
    ht_examples examples = examples_of(view, training);
    examples.targets = ht_scales_apply(view->encoder->measure_scales, measures, LIST(training));
    ht_model_settings model = model_settings(settings);
    ht_fit *fit = ht_fit_new(ht_model_find(settings->model), &examples,
                             &(ht_training){&model, .seed = seed, .threads = 1}, error);
    examples_clear(&examples);
    return fit;
}

void ht_menu_apply(const ht_menu_view *view, const ht_fit *fit, const GArray *tasks,
                   ht_matrix *predicted) {
    ht_examples examples = examples_of(view, tasks);
    g_autoptr(ht_matrix) scaled = ht_fit_predict(fit, &examples, 1);
    examples_clear(&examples);
    for (guint i = 0; i < tasks->len; i++)
        for (size_t output = 0; output < scaled->columns; output++) {
            ht_column_scale scale = view->encoder->measure_scales[output];
            HT_AT(predicted, g_array_index(tasks, int, i), output) =
                fmax(0, scale.median + scale.deviation * HT_AT(scaled, i, output));
        }
}

int ht_menu_deal(const ht_menu_log *log, const int *groups, int group_count, int most,
                 ht_random random, int *folds) {
    g_autofree int *numbers = g_new0(int, group_count);
    g_autofree int *keys = g_new(int, log->count);
    int used = 0;
    for (size_t i = 0; i < log->count; i++) {
        if (!log->left_out[i] && !numbers[groups[i]])
            numbers[groups[i]] = ++used;
        keys[i] = log->left_out[i] ? -1 : numbers[groups[i]] - 1;
    }
    return ht_folds_between(keys, log->count, most, &random, folds);
}
