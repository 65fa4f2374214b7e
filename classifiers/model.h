/* The one interface of all models. A model sees scaled rows with nothing missing. Training has two
 * steps, so that shuffled labels can share whatever does not depend on labels. */
#ifndef HT_CLASSIFIERS_MODEL_H
#define HT_CLASSIFIERS_MODEL_H

#include "classifiers/evaluate.h"
#include "core/random.h"

typedef struct {
    ht_choice choice;
    const char *title;
    /* About how much memory preparing and fitting take. */
    size_t (*bytes)(size_t rows, size_t columns, const ht_evaluation_settings *settings);
    /* Whether `fit` takes only a sample of that many rows. NULL for never. */
    bool (*subsamples)(size_t rows, const ht_evaluation_settings *settings);
    /* Both arguments must outlive the result, and that must outlive the fits made from it. */
    void *(*prepare)(const ht_matrix *rows, const ht_evaluation_settings *settings);
    /* Weights the classes equally; some may have no rows. Threads may share `prepared`. */
    void *(*fit)(const void *prepared, const int *classes, int class_count, ht_random *random);
    /* Gives each row its class, and in `support` (rows by classes) 0 to 1 for every class. */
    void (*predict)(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support);
    /* The model's own importance of each column, in any unit. NULL when it has none. */
    const double *(*impurity)(const void *fitted);
    void (*free_fitted)(void *fitted);
    void (*free_prepared)(void *prepared);
} ht_model;

extern const ht_model ht_forest_model, ht_svm_model;

enum {
    HT_MAX_MODELS = 2
};

typedef struct {
    size_t count;
    const ht_model *models[HT_MAX_MODELS];
} ht_model_list;

/* Reads "svm,forest". */
bool ht_model_list_parse(const char *names, ht_model_list *list, ht_error *error);

/* The first class of those with the most votes. */
static inline int ht_winning_class(const double *votes, int class_count) {
    int winner = 0;
    for (int label = 1; label < class_count; label++)
        winner = votes[label] > votes[winner] ? label : winner;
    return winner;
}

#endif
