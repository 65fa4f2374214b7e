#include "classifiers/model_settings.h"

#include "classifiers/c45.h"
#include "classifiers/walk_kernels.h"

#include <math.h>

ht_model_settings ht_model_defaults(void) {
    return (ht_model_settings){
        .class_weights = "balanced",
        .trees = 100,
        .leaf_size = 3,
        .max_depth = 0,
        .svm_cost = 1,
        .svm_gamma = NAN,
        .svm_gamma_factor = 1,
        .svm_offset = 0,
        .svm_degree = 3,
        .svm_rows = 4000,
        .mlp_layers = {1, {100}},
        .mlp_solver = "adam",
        .mlp_rate = 0.001,
        .mlp_penalty = 0.0001,
        .mlp_epochs = 200,
        .mlp_patience = 10,
        .c45_leaf = HT_C45_USUAL_LEAST,
        .neighbours = 5,
        .xgboost_rounds = 100,
        .xgboost_depth = 6,
        .xgboost_rate = 0.3,
        .hmm_states = 8,
        .linear_penalty = 1,
        .svm_epsilon = 0.1,
        .forest_columns = 0.34,
        .forest_rows = 20000,
        .knn_rows = 20000,
        .lstm = ht_lstm_defaults(),
    };
}

static const ht_choice *weighting_choice(size_t index) {
    static const ht_choice choices[] = {
        {"balanced", "every class counts the same"},
        {"none", "every trial counts the same, which favours large classes"},
    };
    return index < G_N_ELEMENTS(choices) ? &choices[index] : NULL;
}

static const ht_choice *solver_choice(size_t index) {
    static const ht_choice choices[] = {
        {"adam", "Adam, which stops when the loss stalls"},
        {"sgd", "descent with momentum, at a fifth of the rate whenever the loss stalls"},
    };
    return index < G_N_ELEMENTS(choices) ? &choices[index] : NULL;
}

static bool parse_layers(const char *text, void *field, ht_error *error) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    ht_hidden_layers layers = {.count = (int)g_strv_length(words)};
    bool valid = layers.count >= 1 && layers.count <= HT_MAX_HIDDEN_LAYERS;
    for (int i = 0; valid && i < layers.count; i++) {
        gint64 units = 0;
        valid = g_ascii_string_to_signed(g_strstrip(words[i]), 10, 1, HT_MAX_UNITS, &units, NULL);
        layers.units[i] = (int)units;
    }
    if (!valid)
        return ht_fail_usage(error,
                             "mlp-layers takes 1 to %d whole numbers from 1 to %d, such as 100 or "
                             "64,32, not '%s'",
                             HT_MAX_HIDDEN_LAYERS, HT_MAX_UNITS, text);
    *(ht_hidden_layers *)field = layers;
    return true;
}

static char *format_layers(const void *field) {
    const ht_hidden_layers *layers = field;
    GString *text = g_string_new(NULL);
    for (int i = 0; i < layers->count; i++)
        g_string_append_printf(text, "%s%d", i ? "," : "", layers->units[i]);
    return g_string_free(text, FALSE);
}

#define FIELD(name) offsetof(ht_model_settings, name)

const ht_option ht_model_options[] = {
    {"class-weights", "NAME", "what counts the same in training", HT_OPTION_TEXT,
     FIELD(class_weights), .choice = weighting_choice},
    {"trees", "N", "trees in the forest", HT_OPTION_INTEGER, FIELD(trees), .minimum = 1,
     .maximum = 10000},
    {"leaf-size", "N", "fewest trials in a leaf of the forest or the tree", HT_OPTION_INTEGER,
     FIELD(leaf_size), .minimum = 1, .maximum = 10000},
    {"max-depth", "N", "most splits above a leaf of the forest or the tree; 0 for no limit",
     HT_OPTION_INTEGER, FIELD(max_depth), .minimum = 0, .maximum = 10000},
    {"svm-cost", "C", "the SVM's penalty for errors; higher fits closer", HT_OPTION_NUMBER,
     FIELD(svm_cost), .minimum = 1e-6, .maximum = 1e6},
    {"svm-gamma", "G", "the SVM kernel's narrowness; 1 / the features' total variance if not given",
     HT_OPTION_NUMBER, FIELD(svm_gamma), .minimum = 1e-9, .maximum = 1e6},
    {"svm-gamma-by-count", NULL, "if it is not given, take 1 / features whatever their scale",
     HT_OPTION_FLAG, .offset = FIELD(svm_gamma_by_count)},
    {"svm-gamma-factor", "F", "multiplies that narrowness", HT_OPTION_NUMBER,
     FIELD(svm_gamma_factor), .minimum = 1e-3, .maximum = 1e3},
    {"svm-degree", "N", "the degree of the polynomial kernel", HT_OPTION_INTEGER, FIELD(svm_degree),
     .minimum = 1, .maximum = HT_MAX_SVM_DEGREE},
    {"svm-offset", "R", "the constant in the polynomial and sigmoid kernels", HT_OPTION_NUMBER,
     FIELD(svm_offset), .minimum = -100, .maximum = 100},
    {"svm-rows", "N", "the most trials that the SVM trains on; memory grows as the square",
     HT_OPTION_INTEGER, FIELD(svm_rows), .minimum = HT_MAX_CLASSES, .maximum = 20000},
    {"mlp-layers", "N,...", "units in each hidden layer of the perceptron", HT_OPTION_CUSTOM,
     FIELD(mlp_layers), .parse = parse_layers, .format = format_layers},
    {"mlp-solver", "NAME", "how the perceptron learns", HT_OPTION_TEXT, FIELD(mlp_solver),
     .choice = solver_choice},
    {"mlp-rate", "R", "the perceptron's learning rate", HT_OPTION_NUMBER, FIELD(mlp_rate),
     .minimum = 1e-6, .maximum = 1},
    {"mlp-penalty", "A", "the perceptron's penalty on squared weights", HT_OPTION_NUMBER,
     FIELD(mlp_penalty), .minimum = 0, .maximum = 1000},
    {"mlp-epochs", "N", "the perceptron's most passes over the trials", HT_OPTION_INTEGER,
     FIELD(mlp_epochs), .minimum = 1, .maximum = 100000},
    {"mlp-patience", "N", "passes without gain that the perceptron sits out", HT_OPTION_INTEGER,
     FIELD(mlp_patience), .minimum = 1, .maximum = 100000},
    {"c45-leaf", "N", "the fewest trials in two branches of a C4.5 test", HT_OPTION_INTEGER,
     FIELD(c45_leaf), .minimum = 1, .maximum = 1e6},
    {"neighbours", "K", "nearest trials that vote in knn", HT_OPTION_INTEGER, FIELD(neighbours),
     .minimum = 1, .maximum = 1000},
    {"xgboost-rounds", "N", "rounds of boosting", HT_OPTION_INTEGER, FIELD(xgboost_rounds),
     .minimum = 1, .maximum = 10000},
    {"xgboost-depth", "N", "the depth of boosted trees", HT_OPTION_INTEGER, FIELD(xgboost_depth),
     .minimum = 1, .maximum = HT_MAX_BOOSTED_DEPTH},
    {"xgboost-rate", "R", "the share of each boosted tree that is kept", HT_OPTION_NUMBER,
     FIELD(xgboost_rate), .minimum = 1e-4, .maximum = 1},
    {"hmm-states", "N", "kinds of displacement that the hidden Markov model switches between",
     HT_OPTION_INTEGER, FIELD(hmm_states), .minimum = 2, .maximum = HT_MAX_STATES},
    {0},
};

const ht_option ht_fit_options[] = {
    {"linear-penalty", "A", "the linear model's penalty on squared weights", HT_OPTION_NUMBER,
     FIELD(linear_penalty), .minimum = 1e-9, .maximum = 1e9},
    {"svm-epsilon", "E", "the error in a scaled target that the SVM ignores", HT_OPTION_NUMBER,
     FIELD(svm_epsilon), .minimum = 0, .maximum = 100},
    {"forest-columns", "F", "the share of the inputs that a node of a regression forest tries",
     HT_OPTION_NUMBER, FIELD(forest_columns), .minimum = 0, .maximum = 1},
    {"forest-rows", "N", "the most examples drawn for each tree of the forest", HT_OPTION_INTEGER,
     FIELD(forest_rows), .minimum = HT_MAX_CLASSES, .maximum = 1e7},
    {"knn-rows", "N", "the most examples that knn keeps", HT_OPTION_INTEGER, FIELD(knn_rows),
     .minimum = HT_MAX_CLASSES, .maximum = 1e7},
    {0},
};
