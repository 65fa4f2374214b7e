/* The table of models, and the options that choose and set them. */
#include "classifiers/model.h"

#include <math.h>

static const ht_model *const models[] = {&ht_svm_model, &ht_forest_model};
G_STATIC_ASSERT(G_N_ELEMENTS(models) == HT_MAX_MODELS);

const ht_choice *ht_model_choice(size_t index) {
    return index < G_N_ELEMENTS(models) ? &models[index]->choice : NULL;
}

ht_evaluation_settings ht_evaluation_defaults(void) {
    return (ht_evaluation_settings){
        .models = "svm,forest",
        .permutations = 999,
        .folds = 5,
        .trees = 100,
        .leaf_size = 3,
        .svm_cost = 1,
        .svm_gamma = NAN,
        .svm_rows = 4000,
    };
}

#define FIELD(name) offsetof(ht_evaluation_settings, name)

const ht_option ht_evaluation_options[] = {
    {"models", "LIST", "models to try, separated by commas", HT_OPTION_TEXT,
     .offset = FIELD(models)},
    {"permutations", "N", "the most label shuffles for a p-value; 0 for no test", HT_OPTION_INTEGER,
     FIELD(permutations), .minimum = 0, .maximum = 1000000},
    {"folds", "N", "parts held out in turn; 0 for one per participant", HT_OPTION_INTEGER,
     FIELD(folds), .minimum = 0, .maximum = 10000},
    {"trees", "N", "trees in the forest", HT_OPTION_INTEGER, FIELD(trees), .minimum = 1,
     .maximum = 10000},
    {"leaf-size", "N", "fewest trials in a leaf of the forest", HT_OPTION_INTEGER, FIELD(leaf_size),
     .minimum = 1, .maximum = 10000},
    {"svm-cost", "C", "the SVM's penalty for errors; higher fits closer", HT_OPTION_NUMBER,
     FIELD(svm_cost), .minimum = 1e-6, .maximum = 1e6},
    {"svm-gamma", "G", "the SVM kernel's narrowness; 1 / features if not given", HT_OPTION_NUMBER,
     FIELD(svm_gamma), .minimum = 1e-9, .maximum = 1e6},
    {"svm-rows", "N", "the most trials that the SVM trains on; memory grows as the square",
     HT_OPTION_INTEGER, FIELD(svm_rows), .minimum = HT_MAX_CLASSES, .maximum = 20000},
    {0},
};

bool ht_model_list_parse(const char *names, ht_model_list *list, ht_error *error) {
    g_auto(GStrv) words = g_strsplit(names ? names : "", ",", -1);
    g_autofree char *known = ht_choice_names(ht_model_choice);
    list->count = 0;
    for (char **word = words; *word; word++) {
        const ht_model *model = (const void *)ht_choice_find(ht_model_choice, g_strstrip(*word));
        if (!model)
            return ht_fail_usage(error, "models takes names from %s, not '%s'", known, *word);
        for (size_t i = 0; i < list->count; i++)
            if (list->models[i] == model)
                return ht_fail_usage(error, "models names '%s' twice; name it once", *word);
        list->models[list->count++] = model;
    }
    return list->count > 0 || ht_fail_usage(error, "models takes at least one of %s", known);
}

bool ht_evaluation_check(const ht_evaluation_settings *settings, ht_error *error) {
    if (settings->folds == 1)
        return ht_fail_usage(error, "one fold leaves nothing to train on; folds takes 2 or more, "
                                    "or 0 for one per participant");
    ht_model_list list;
    return ht_model_list_parse(settings->models, &list, error);
}
