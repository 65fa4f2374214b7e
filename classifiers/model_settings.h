/* How the models are set. docs/models.md explains each setting. */
#ifndef HT_CLASSIFIERS_MODEL_SETTINGS_H
#define HT_CLASSIFIERS_MODEL_SETTINGS_H

#include "classifiers/lstm_settings.h"
#include "core/options.h"

enum {
    HT_MAX_CLASSES = 100,
    HT_MAX_HIDDEN_LAYERS = 4,
    HT_MAX_UNITS = 4096,
    HT_MAX_SVM_DEGREE = 8,
    HT_MAX_BOOSTED_DEPTH = 20,
};

typedef struct {
    int count;
    int units[HT_MAX_HIDDEN_LAYERS];
} ht_hidden_layers;

/* Owns nothing, so it may be copied. */
typedef struct {
    const char *class_weights; /* see ht_balances_classes */
    int trees, leaf_size, max_depth;
    double svm_cost;
    double svm_gamma; /* NaN for 1 / the features' total variance */
    bool svm_gamma_by_count;
    double svm_gamma_factor, svm_offset;
    int svm_degree, svm_rows;
    ht_hidden_layers mlp_layers;
    const char *mlp_solver;
    double mlp_rate, mlp_penalty;
    int mlp_epochs, mlp_patience;
    int c45_leaf;
    int neighbours;
    int xgboost_rounds, xgboost_depth;
    double xgboost_rate;
    int hmm_states;
    double linear_penalty, svm_epsilon, forest_columns;
    int forest_rows, knn_rows;
    ht_lstm_settings lstm;
} ht_model_settings;

ht_model_settings ht_model_defaults(void);
extern const ht_option ht_model_options[];
/* Those that matter only through fit.h. */
extern const ht_option ht_fit_options[];

/* Whether every class counts the same, rather than every row. */
static inline bool ht_balances_classes(const ht_model_settings *settings) {
    return g_str_equal(settings->class_weights, "balanced");
}

#endif
