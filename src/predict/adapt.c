/* Two things are tried on a new user's windows. Much of the error is that user's tempo and extent,
 * which a line through the old predictions takes out. And the methods are trained further, or anew
 * where they cannot be. The two are mixed as their errors on held-out reaches advise, and the same
 * errors size the intervals. */
#include "predict/folds.h"
#include "predict/model.h"
#include "predict/predictor.h"
#include "predict/windows.h"

enum {
    FOLDS = 3
};

/* The numbers of reaches at which half of a shift, and of a slope, is believed. */
static const double SHIFT_DOUBT = 3, SLOPE_DOUBT = 10;

static void correct_output(ht_grasp_blend *blend, size_t output, const ht_matrix *given,
                           const ht_matrix *ideal, double reaches) {
    double count = (double)given->rows, mean = 0, mean_error = 0, squares = 0, products = 0;
    for (size_t row = 0; row < given->rows; row++) {
        mean += HT_AT(given, row, output) / count;
        mean_error += (HT_AT(ideal, row, output) - HT_AT(given, row, output)) / count;
    }
    for (size_t row = 0; row < given->rows; row++) {
        double offset = HT_AT(given, row, output) - mean;
        squares += offset * offset;
        products += offset * (HT_AT(ideal, row, output) - HT_AT(given, row, output));
    }
    double slope = squares > 0 ? CLAMP(products / squares, -1, 1) : 0;
    slope *= reaches / (reaches + SLOPE_DOUBT);
    for (size_t part = 0; part < blend->count; part++)
        blend->weights[part * blend->width + output] *= 1 + slope;
    blend->shifts[output] +=
        slope * (blend->shifts[output] - mean) + mean_error * reaches / (reaches + SHIFT_DOUBT);
}

static ht_grasp_blend *correct(const ht_grasp_blend *start, const ht_grasp_selection *own,
                               const ht_work_settings *work, G_GNUC_UNUSED ht_error *error) {
    ht_grasp_blend *blend = ht_grasp_blend_new(own->examples->windows->recipe);
    ht_grasp_blend_add(blend, start, 1);
    if (own->examples->target->class_total)
        return blend;
    g_autoptr(ht_matrix) given = ht_grasp_blend_predict_all(start, own, work->threads);
    g_autoptr(ht_matrix) ideal = ht_grasp_ideal_outputs(own);
    double reaches = (double)ht_grasp_count_groups(own, false);
    for (size_t output = 0; output < blend->width; output++)
        correct_output(blend, output, given, ideal, reaches);
    return blend;
}

/* The share of `second` that fits best, with each output counted against the error of `first`. */
static double best_share(const ht_matrix *first, const ht_matrix *second, const ht_matrix *ideal,
                         bool are_alike) {
    double gain = 0, cost = 0;
    for (size_t column = 0; column < ideal->columns; column++) {
        double products = 0, squares = 0, errors = 0;
        for (size_t row = 0; row < ideal->rows; row++) {
            double error = HT_AT(ideal, row, column) - HT_AT(first, row, column);
            double change = HT_AT(second, row, column) - HT_AT(first, row, column);
            products += error * change;
            squares += change * change;
            errors += error * error;
        }
        double weight = are_alike || errors == 0 ? 1 : 1 / errors;
        gain += weight * products;
        cost += weight * squares;
    }
    return cost > 0 ? CLAMP(gain / cost, 0, 1) : 0;
}

static void keep_history(ht_grasp_model *adapted, const ht_grasp_model *model, size_t windows) {
    for (size_t i = 0; i <= model->recipe->feature_count; i++) {
        ht_range *range = &adapted->ranges[i];
        const ht_range *known = &model->ranges[i];
        *range = (ht_range){MIN(range->lowest, known->lowest), MAX(range->highest, known->highest),
                            known->usual_low, known->usual_high};
    }
    adapted->merit = model->merit;
    adapted->is_simulated = model->is_simulated;
    adapted->user_count = model->user_count;
    adapted->reach_count = model->reach_count;
    adapted->adapted_windows = model->adapted_windows + windows;
}

static bool can_adapt(const ht_grasp_model *model, size_t reaches, ht_error *error) {
    if (reaches < FOLDS)
        return ht_fail(error,
                       "adapting needs windows of at least %d reaches, to check its intervals on "
                       "unseen ones, and has %zu; record more",
                       FOLDS, reaches);
    return model->blend->count + model->recipe->method_count <= HT_MAX_BLEND_PARTS ||
           ht_fail(error, "the model has been adapted too often; adapt the original to all of "
                          "this user's trials");
}

ht_grasp_model *ht_grasp_adapt(const ht_grasp_model *model, const ht_grasp_selection *own,
                               const ht_work_settings *work, ht_error *error) {
    const ht_grasp_recipe *recipe = model->recipe;
    size_t reaches = ht_grasp_count_groups(own, false);
    if (!can_adapt(model, reaches, error))
        return NULL;
    g_autoptr(ht_matrix) held_out = NULL, trained_held_out = NULL;
    ht_grasp_folding folding = {correct, model->blend, false, FOLDS, NULL};
    g_autoptr(ht_grasp_blend) corrected = ht_grasp_fit_folds(&folding, own, work, &held_out, error);
    folding.fit = ht_grasp_blend_fit;
    g_autoptr(ht_grasp_blend) trained =
        ht_grasp_fit_folds(&folding, own, work, &trained_held_out, error);
    if (!corrected || !trained)
        return NULL;
    g_autoptr(ht_matrix) ideal = ht_grasp_ideal_outputs(own);
    double share = best_share(held_out, trained_held_out, ideal, recipe->target->class_total > 0);
    for (size_t i = 0; i < ideal->rows * ideal->columns; i++)
        held_out->values[i] += share * (trained_held_out->values[i] - held_out->values[i]);
    ht_grasp_blend *blend = ht_grasp_blend_new(recipe);
    ht_grasp_blend_add(blend, corrected, 1 - share);
    ht_grasp_blend_add(blend, trained, share);
    ht_grasp_errors errors = {recipe->target, held_out, ideal, reaches, recipe->settings.coverage};
    ht_grasp_model *adapted =
        ht_grasp_model_new(blend, ht_grasp_calibration_adapt(model->calibration, &errors), own);
    adapted->unseen_outputs = g_steal_pointer(&held_out);
    keep_history(adapted, model, own->count);
    return adapted;
}
