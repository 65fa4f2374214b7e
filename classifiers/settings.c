/* The options of an evaluation. */
#include "classifiers/grid.h"

ht_evaluation_settings ht_evaluation_defaults(void) {
    return (ht_evaluation_settings){
        .models = "svm,forest",
        .transforms = "standard",
        .permutations = 999,
        .folds = 5,
        .model = ht_model_defaults(),
    };
}

#define FIELD(name) offsetof(ht_evaluation_settings, name)

const ht_option ht_evaluation_options[] = {
    {"models", "LIST", "models to try, separated by commas, or all", HT_OPTION_TEXT,
     .offset = FIELD(models)},
    {"transforms", "LIST",
     "transforms to try with each model, such as standard,pca,minmax+poly, or all", HT_OPTION_TEXT,
     .offset = FIELD(transforms)},
    {"pairs", NULL, "also compare every pair of classes", HT_OPTION_FLAG, .offset = FIELD(pairs)},
    {"pair-transforms", "LIST", "transforms for those pairs (default: as --transforms)",
     HT_OPTION_TEXT, .offset = FIELD(pair_transforms)},
    {"tune", NULL, "choose each model's settings inside each training fold", HT_OPTION_FLAG,
     .offset = FIELD(tune)},
    {"test-share", "SHARE",
     "also score one random split of trials, whoever made them, with this share held out; 0 for "
     "none",
     HT_OPTION_NUMBER, FIELD(test_share), .minimum = 0, .maximum = 0.9},
    {"permutations", "N", "the most label shuffles for a p-value; 0 for no test", HT_OPTION_INTEGER,
     FIELD(permutations), .minimum = 0, .maximum = 1000000},
    {"folds", "N", "parts held out in turn; 0 for one per participant", HT_OPTION_INTEGER,
     FIELD(folds), .minimum = 0, .maximum = 10000},
    {0},
};

bool ht_evaluation_check(const ht_evaluation_settings *settings, ht_error *error) {
    if (settings->folds == 1)
        return ht_fail_usage(error, "one fold leaves nothing to train on; folds takes 2 or more, "
                                    "or 0 for one per participant");
    g_auto(ht_grid) grid = {0}, pair_grid = {0};
    return ht_grid_parse(settings, false, &grid, error) &&
           ht_grid_parse(settings, true, &pair_grid, error);
}

const char *ht_evaluation_sequence_model(const ht_evaluation_settings *settings) {
    ht_model_list list;
    ht_error unread;
    bool is_valid = ht_model_list_parse(settings->models, &list, &unread);
    for (size_t i = 0; is_valid && i < list.count; i++)
        if (ht_model_reads_sequences(list.models[i]))
            return list.models[i]->choice.name;
    return NULL;
}
