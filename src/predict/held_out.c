/* Filling the tables of predict/scoring.h, fold by fold. */
#include "core/order.h"
#include "predict/scoring.h"

#include <string.h>

ht_held_out ht_held_out_make(const ht_grasp_examples *examples) {
    return (ht_held_out){examples, ht_grasp_predictions_new(examples->target, examples->count),
                         ht_matrix_new(examples->count, examples->target->output_count)};
}

void ht_held_out_clear(ht_held_out *held_out) {
    g_clear_pointer(&held_out->predictions, ht_grasp_predictions_free);
    g_free(held_out->baseline);
}

static void copy_row(ht_matrix *to, size_t to_row, const ht_matrix *from, size_t from_row) {
    memcpy(&HT_AT(to, to_row, 0), &HT_AT(from, from_row, 0), to->columns * sizeof(double));
}

void ht_held_out_keep(const ht_held_out *held_out, const ht_grasp_predictions *made,
                      const ht_grasp_selection *chosen) {
    ht_grasp_predictions *all = held_out->predictions;
    size_t classes = all->probabilities->columns;
    for (size_t i = 0; i < chosen->count; i++) {
        size_t row = (size_t)chosen->indices[i];
        copy_row(all->values, row, made->values, i);
        copy_row(all->lows, row, made->lows, i);
        copy_row(all->highs, row, made->highs, i);
        all->statuses[row] = made->statuses[i];
        if (classes == 0)
            continue;
        copy_row(all->probabilities, row, made->probabilities, i);
        memcpy(all->plausible + row * classes, made->plausible + i * classes, classes);
    }
}

void ht_held_out_predict(const ht_held_out *held_out, const ht_grasp_model *model,
                         const ht_grasp_selection *chosen, int threads) {
    g_autoptr(ht_grasp_predictions) made = ht_grasp_predict(model, chosen, threads);
    ht_held_out_keep(held_out, made, chosen);
}

/* The constant with the least absolute error over the windows that count. */
static void find_medians(const ht_grasp_selection *training, double *medians) {
    const ht_grasp_examples *examples = training->examples;
    g_autofree double *values = g_new(double, training->count);
    for (size_t output = 0; output < examples->truth->columns; output++) {
        size_t count = 0;
        for (size_t i = 0; i < training->count; i++)
            if (ht_grasp_example_counts(examples, (size_t)training->indices[i]))
                values[count++] = HT_AT(examples->truth, training->indices[i], output);
        medians[output] = ht_quantile(values, count, 0.5);
    }
}

/* The classes that go together in the most trials. */
static void find_commonest(const ht_grasp_selection *training, double *classes) {
    const ht_grasp_examples *examples = training->examples;
    size_t bytes = examples->truth->columns * sizeof(double);
    g_autoptr(GHashTable) counts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, g_free);
    int most = 0, last_reach = -1;
    for (size_t i = 0; i < training->count; i++) {
        int example = training->indices[i];
        if (examples->list[example].reach == last_reach)
            continue;
        last_reach = examples->list[example].reach;
        g_autoptr(GBytes) key = g_bytes_new_static(&HT_AT(examples->truth, example, 0), bytes);
        int *count = g_hash_table_lookup(counts, key);
        if (!count)
            g_hash_table_insert(counts, g_bytes_ref(key), count = g_new0(int, 1));
        if (++*count > most) {
            most = *count;
            memcpy(classes, &HT_AT(examples->truth, example, 0), bytes);
        }
    }
}

static bool staying_does_better(const ht_grasp_selection *training, const double *medians) {
    const ht_grasp_examples *examples = training->examples;
    g_autoptr(GArray) measures = ht_grasp_measures(examples);
    const ht_measure *asked = &g_array_index(measures, ht_measure, 0);
    double advantage = 0;
    for (size_t i = 0; i < training->count; i++) {
        size_t example = (size_t)training->indices[i];
        const double *truth = &HT_AT(examples->truth, example, 0);
        if (ht_grasp_example_counts(examples, example))
            advantage += ht_measure_score(asked, medians, truth) -
                         ht_measure_score(asked, &HT_AT(examples->present, example, 0), truth);
    }
    return advantage > 0;
}

void ht_held_out_guess(const ht_held_out *held_out, const ht_grasp_selection *training,
                       const ht_grasp_selection *chosen) {
    const ht_grasp_examples *examples = held_out->examples;
    size_t outputs = examples->truth->columns;
    g_autofree double *constant = g_new0(double, outputs);
    if (examples->target->kind == HT_TARGET_LABELS)
        find_commonest(training, constant);
    else
        find_medians(training, constant);
    bool stays = examples->present && staying_does_better(training, constant);
    for (size_t i = 0; i < chosen->count; i++)
        for (size_t output = 0; output < outputs; output++)
            HT_AT(held_out->baseline, chosen->indices[i], output) =
                stays && output >= examples->target->first_asked
                    ? HT_AT(examples->present, chosen->indices[i], output)
                    : constant[output];
}
