#include "pipeline/grasp/training.h"

#include "core/file.h"
#include "pipeline/grasp/reaches.h"
#include "predict/verdict.h"
#include "report/grasp_sections.h"

static int *all_indices(const ht_grasp_examples *examples) {
    int *indices = g_new(int, examples->count);
    for (size_t i = 0; i < examples->count; i++)
        indices[i] = (int)i;
    return indices;
}

static bool check_output(const ht_study_reaches *loaded, const char *output, ht_error *error) {
    return ht_study_check_output(loaded->study, output, error) && ht_file_prepare(output, error);
}

static void tell_verdict(const ht_grasp_model *model, const ht_grasp_verdict *verdict,
                         GString *text) {
    const ht_measure *measure = &verdict->measure;
    g_autofree char *subject = ht_measure_subject(measure);
    g_string_append_printf(
        text, "On %s that it had not seen, %s is %s %s%s, against %s for a trivial baseline.\n",
        model->adapted_windows || model->user_count == 1 ? "trials" : "participants", subject,
        measure->is_label ? "right in" : "off by", ht_measure_text(measure, verdict->score).text,
        verdict->is_of_last_windows ? " of reaches, at their end"
        : measure->is_label         ? " of windows"
                                    : " on average",
        ht_measure_text(measure, verdict->baseline).text);
    const char *warning = ht_grasp_merit_warning(verdict->merit);
    if (warning)
        g_string_append_printf(text, "Warning: %s.\n", warning);
}

static char *describe(const ht_grasp_model *model, const ht_study_reaches *loaded, size_t windows,
                      const ht_grasp_verdict *verdict) {
    const ht_grasp_recipe *recipe = model->recipe;
    GString *text = g_string_new(model->is_simulated ? "The data is simulated.\n" : NULL);
    g_string_append_printf(
        text,
        "%s %s on the inputs %s: %zu windows of %zu trials by %d participant%s; %zu left out.\n",
        model->adapted_windows ? "Adapted" : "Trained", recipe->settings.model,
        recipe->settings.front.sets, windows, loaded->reaches.count, loaded->reaches.user_count,
        loaded->reaches.user_count == 1 ? "" : "s",
        loaded->outcomes->len - ht_outcomes_count(loaded->outcomes, HT_FATE_EXCLUDED) -
            loaded->reaches.count);
    if (recipe->target->kind <= HT_TARGET_DISTANCE)
        g_string_append_printf(text, "The distance is to %s.\n",
                               recipe->target->distance_to_object
                                   ? "the object"
                                   : "the hand's place at the grasp, as not every trial gives the "
                                     "object's");
    g_autofree char *sampling = ht_grasp_model_sampling(model);
    if (sampling)
        g_string_append_printf(text, "%s\n", sampling);
    tell_verdict(model, verdict, text);
    if (model->user_count == 1 && !model->adapted_windows)
        g_string_append(text, "Its intervals hold for this participant only; for another, use "
                              "'grasp adapt'.\n");
    return g_string_free(text, FALSE);
}

static bool finish(ht_grasp_model *model, const ht_study_reaches *loaded,
                   const ht_grasp_selection *seen, const ht_grasp_request *request, char **account,
                   ht_error *error) {
    ht_grasp_verdict verdict = ht_grasp_verdict_on(model, seen);
    model->merit = verdict.merit;
    model->length_unit = loaded->reaches.length_unit;
    model->is_simulated |= request->settings->simulated;
    g_autoptr(GString) text = ht_grasp_model_text(model);
    if (!ht_file_write(request->output, text, error))
        return false;
    *account = describe(model, loaded, seen->count, &verdict);
    return ht_outcomes_check(loaded->outcomes, error);
}

bool ht_grasp_train_study(const ht_grasp_request *request, char **account, ht_error *error) {
    ht_grasp_settings settings = ht_settings_grasp(request->settings);
    const ht_work_settings *work = &request->settings->work;
    if (settings.calibration_folds == 0)
        return ht_fail_usage(error,
                             "a saved model needs intervals; give --calibration-folds 2 or more");
    g_autoptr(ht_study_reaches) loaded =
        ht_study_reaches_load(request->study, request->settings, request->progress, error);
    if (!loaded || !check_output(loaded, request->output, error))
        return false;
    g_autoptr(ht_grasp_examples) examples =
        ht_grasp_examples_new(&loaded->reaches, &settings, work, error);
    if (!examples)
        return false;
    g_autofree int *indices = all_indices(examples);
    ht_grasp_selection all = {examples, indices, examples->count};
    g_autoptr(ht_grasp_model) model = ht_grasp_fit(&all, work, request->progress, error);
    return model && finish(model, loaded, &all, request, account, error);
}

/* A model that is shown only some of the classes would learn to answer with those. */
static bool check_classes(const ht_grasp_selection *own, ht_error *error) {
    const ht_grasp_target *target = own->examples->target;
    for (size_t label = 0; target->class_total && label < target->output_count; label++) {
        const ht_grasp_output *output = &target->outputs[label];
        bool is_shown[HT_MAX_CLASSES] = {0};
        for (size_t i = 0; i < own->count; i++)
            is_shown[(int)HT_AT(own->examples->truth, own->indices[i], label)] = true;
        for (int i = 0; i < output->class_count; i++)
            if (!is_shown[i])
                return ht_fail(error,
                               "no window to adapt from has the %s '%s', which the model would "
                               "then unlearn; add such trials, or give more --windows",
                               output->name, output->class_names[i]);
    }
    return true;
}

static bool check_likeness(const ht_grasp_model *model, const ht_grasp_selection *own,
                           const ht_grasp_request *request, ht_error *error) {
    g_autoptr(ht_grasp_predictions) given =
        ht_grasp_predict(model, own, request->settings->work.threads);
    size_t rates = 0, scales = 0;
    for (size_t i = 0; i < own->count; i++) {
        rates += given->statuses[i] == HT_GRASP_OTHER_RATE;
        scales += given->statuses[i] == HT_GRASP_OTHER_SCALE;
    }
    return 2 * (rates + scales) < own->count ||
           ht_fail(error,
                   "%s has %s than the model was trained on; convert it, or train a model on it",
                   request->study, rates > scales ? "slower samples" : "another unit or scale");
}

bool ht_grasp_adapt_study(const char *model_path, const ht_grasp_request *request, char **account,
                          ht_error *error) {
    const ht_grasp_settings *settings = &request->settings->grasp;
    const ht_work_settings *work = &request->settings->work;
    if (ht_file_is_same(model_path, request->output))
        return ht_fail_usage(error, "%s is the model to adapt; give -o another name", model_path);
    g_autoptr(ht_grasp_model) model = ht_grasp_model_open(model_path, error);
    g_autoptr(ht_study_reaches) loaded =
        model ? ht_study_reaches_load_for(request->study, model, request->settings,
                                          request->progress, error)
              : NULL;
    if (!loaded || !check_output(loaded, request->output, error))
        return false;
    if (loaded->reaches.user_count > 1)
        ht_progress_note(request->progress,
                         "adapting to %d participants together; --participant names one",
                         loaded->reaches.user_count);
    g_autoptr(ht_grasp_examples) examples =
        ht_grasp_examples_for(model, &loaded->reaches, work, error);
    if (!examples)
        return false;
    g_autofree int *indices = all_indices(examples);
    ht_grasp_selection own = {
        examples, indices,
        ht_grasp_thin(indices, examples->count, (size_t)settings->adapt_windows)};
    if (!check_classes(&own, error) || !check_likeness(model, &own, request, error))
        return false;
    g_autoptr(ht_grasp_model) adapted = ht_grasp_adapt(model, &own, work, error);
    return adapted && finish(adapted, loaded, &own, request, account, error);
}
