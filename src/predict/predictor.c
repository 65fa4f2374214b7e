#include "predict/predictor.h"

#include "predict/folds.h"
#include "predict/model.h"
#include "predict/windows.h"

enum {
    LEAST_REACHES = 3
};

ht_grasp_model *ht_grasp_fit(const ht_grasp_selection *training, const ht_work_settings *work,
                             const ht_progress *progress, ht_error *error) {
    const ht_grasp_settings *settings = training->examples->settings;
    const ht_grasp_target *target = training->examples->target;
    size_t users = ht_grasp_count_groups(training, true);
    size_t reaches = ht_grasp_count_groups(training, false);
    if (reaches < LEAST_REACHES) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "a model needs at least %d reaches to learn from, and has %zu; give each "
                     "reach a trial of its own, or record more",
                     LEAST_REACHES, reaches);
        return NULL;
    }
    int folds = settings->calibration_folds ? MAX(settings->calibration_folds, 2) : 0;
    ht_grasp_folding folding = {ht_grasp_blend_fit, NULL, users > 1, folds, progress};
    g_autoptr(ht_matrix) held_out = NULL;
    ht_grasp_blend *blend = ht_grasp_fit_folds(&folding, training, work, &held_out, error);
    if (!blend)
        return NULL;
    g_autoptr(ht_matrix) ideal = ht_grasp_ideal_outputs(training);
    ht_grasp_errors errors = {target, held_out, ideal, users > 1 ? users : reaches,
                              settings->coverage};
    ht_grasp_model *model = ht_grasp_model_new(
        blend, held_out ? ht_grasp_calibration_fit(&errors) : ht_grasp_calibration_new(target),
        training);
    model->user_count = users;
    model->reach_count = reaches;
    model->unseen_outputs = g_steal_pointer(&held_out);
    return model;
}

ht_grasp_predictions *ht_grasp_predictions_new(const ht_grasp_target *target, size_t count) {
    size_t outputs = target->output_count, classes = target->class_total;
    ht_grasp_predictions made = {ht_matrix_new(count, outputs),    ht_matrix_new(count, outputs),
                                 ht_matrix_new(count, outputs),    ht_matrix_new(count, classes),
                                 g_new0(bool, count *classes + 1), g_new0(ht_grasp_status, count)};
    return g_memdup2(&made, sizeof made);
}

static void keep_estimates(const ht_grasp_estimate *estimates, size_t row,
                           ht_grasp_predictions *predictions) {
    for (size_t i = 0; i < predictions->values->columns; i++) {
        const ht_grasp_estimate *estimate = &estimates[i];
        HT_AT(predictions->values, row, i) =
            estimate->probabilities ? estimate->class_index : estimate->value;
        HT_AT(predictions->lows, row, i) = estimate->low;
        HT_AT(predictions->highs, row, i) = estimate->high;
    }
}

ht_grasp_predictions *ht_grasp_predictions_from(const ht_grasp_model *model,
                                                const ht_grasp_selection *chosen,
                                                ht_matrix *given) {
    const ht_grasp_target *target = model->recipe->target;
    size_t count = chosen->count, outputs = target->output_count, classes = target->class_total;
    ht_grasp_predictions *result = ht_grasp_predictions_new(target, count);
    g_autofree ht_grasp_estimate *estimates = g_new(ht_grasp_estimate, outputs);
    for (size_t row = 0; row < count; row++) {
        const ht_window_end *end = ht_window_end_at(chosen->examples, chosen->indices[row]);
        const ht_replayed_step *step = ht_window_step(end);
        ht_grasp_estimate_all(model->calibration, target, step->hand, &HT_AT(given, row, 0),
                              result->plausible + row * classes, estimates);
        keep_estimates(estimates, row, result);
        memcpy(&HT_AT(result->probabilities, row, 0), &HT_AT(given, row, 0),
               classes * sizeof(double));
        result->statuses[row] =
            ht_grasp_model_judge(model, &step->moment, ht_window_records(model->recipe, end));
    }
    return result;
}

ht_grasp_predictions *ht_grasp_predict(const ht_grasp_model *model,
                                       const ht_grasp_selection *chosen, int threads) {
    g_autoptr(ht_matrix) given = ht_grasp_blend_predict_all(model->blend, chosen, threads);
    return ht_grasp_predictions_from(model, chosen, given);
}

void ht_grasp_predictions_free(ht_grasp_predictions *predictions) {
    g_free(predictions->values);
    g_free(predictions->lows);
    g_free(predictions->highs);
    g_free(predictions->probabilities);
    g_free(predictions->plausible);
    g_free(predictions->statuses);
    g_free(predictions);
}
