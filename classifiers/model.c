/* The table of models, and their tuning grids. */
#include "classifiers/model.h"

#include "core/spelling.h"

static const ht_model *const models[] = {
    &ht_svm_model,     &ht_linear_svm_model, &ht_polynomial_svm_model, &ht_sigmoid_svm_model,
    &ht_forest_model,  &ht_mlp_model,        &ht_tree_model,           &ht_knn_model,
    &ht_xgboost_model, &ht_hmm_model,        &ht_linear_model,         &ht_lstm_model,
    &ht_c45_model,
};
G_STATIC_ASSERT(G_N_ELEMENTS(models) <= HT_MAX_MODELS);

static const ht_choice *any_choice(size_t index) {
    return index < G_N_ELEMENTS(models) ? &models[index]->choice : NULL;
}

const ht_choice *ht_model_choice(size_t index) {
    for (size_t i = 0; i < G_N_ELEMENTS(models); i++)
        if (models[i]->fit && index-- == 0)
            return &models[i]->choice;
    return NULL;
}

const ht_model *ht_model_find(const char *name) {
    return (const void *)ht_choice_find(any_choice, name);
}

static bool add_model(ht_model_list *list, const ht_model *model, ht_error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (list->models[i] == model)
            return ht_fail_usage(error, "models names '%s' twice; name it once",
                                 model->choice.name);
    list->models[list->count++] = model;
    return true;
}

bool ht_model_list_parse(const char *names, ht_model_list *list, ht_error *error) {
    g_autofree char *known = ht_choice_names(ht_model_choice);
    bool takes_all = g_strcmp0(names, "all") == 0;
    names = takes_all ? known : names;
    g_auto(GStrv) words = g_strsplit(names ? names : "", ",", -1);
    list->count = 0;
    for (char **word = words; *word; word++) {
        const ht_model *model = ht_model_find(g_strstrip(*word));
        if (!model || !model->fit) {
            g_autofree char *hint = ht_suggestion(*word, known);
            return ht_fail_usage(error, "models takes all, or names from %s, not '%s'%s", known,
                                 *word, hint);
        }
        bool is_left_out = takes_all && (ht_model_reads_sequences(model) || model->is_extra);
        if (!is_left_out && !add_model(list, model, error))
            return false;
    }
    return list->count > 0 || ht_fail_usage(error, "models takes at least one of %s", known);
}

static size_t count_steps(const ht_tuning_axis *axis) {
    size_t count = 1;
    while (count <= G_N_ELEMENTS(axis->values) && axis->values[count - 1])
        count++;
    return count;
}

size_t ht_model_candidate_count(const ht_model *model) {
    size_t count = 1;
    for (size_t i = 0; i < G_N_ELEMENTS(model->grid); i++)
        count *= count_steps(&model->grid[i]);
    return count;
}

ht_model_settings ht_model_candidate(const ht_model *model, const ht_model_settings *given,
                                     size_t index) {
    ht_model_settings settings = *given;
    const ht_option_group groups[] = {{ht_model_options, &settings}, {0}};
    for (size_t i = 0; i < G_N_ELEMENTS(model->grid); i++) {
        const ht_tuning_axis *axis = &model->grid[i];
        size_t step = index % count_steps(axis);
        index /= count_steps(axis);
        ht_error error;
        if (step > 0 && !ht_options_set(groups, axis->option, axis->values[step - 1], &error))
            g_error("%s", error.message);
    }
    return settings;
}

char *ht_model_describe_tuned(const ht_model *model, const ht_model_settings *settings) {
    const ht_option_group groups[] = {{ht_model_options, NULL}, {0}};
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(model->grid) && model->grid[i].option; i++) {
        const ht_option *option = ht_options_find(groups, model->grid[i].option, NULL);
        g_autofree char *value = ht_option_format(option, settings);
        g_string_append_printf(text, "%s--%s %s", i ? " " : "", option->name, value);
    }
    return g_string_free(text, FALSE);
}
