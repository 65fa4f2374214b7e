/* The one interface of all models. A model sees scaled values with nothing missing. `classify`
 * trains in two steps, so that shuffled labels can share whatever does not depend on labels. Other
 * callers go through fit.h. */
#ifndef HT_CLASSIFIERS_MODEL_H
#define HT_CLASSIFIERS_MODEL_H

#include "classifiers/examples.h"
#include "classifiers/model_settings.h"
#include "core/matrix.h"
#include "core/random.h"

#include <jansson.h>

/* An option that tuning varies: it tries the value as given, and these. */
typedef struct {
    const char *option;
    const char *values[4];
} ht_tuning_axis;

/* What a model that descends a gradient minimises. Zeros give the plain mean squared error. The
 * other models minimise their own loss, with all outputs alike. */
typedef struct {
    const bool *is_absolute; /* per output: the absolute error, not its square. NULL for none. */
    const double *weights;   /* per output. NULL for ones. */
    double smoothness;       /* weighs the squared change of the outputs from step to step */
} ht_loss;

typedef struct {
    const ht_model_settings *settings;
    ht_loss loss;
    /* Other examples, with answers, by which a model may choose when to stop. May be NULL. */
    const ht_examples *held_out;
    /* Side inputs from this column on have a dense layer of their own, half as wide as that of the
     * others. 0 for one layer. */
    size_t side_split;
    uint64_t seed;
    int threads; /* the fit is the same for any number */
} ht_training;

typedef struct {
    ht_choice choice;
    const char *title;
    ht_tuning_axis grid[2];
    const char *when_unscaled; /* what it then does otherwise, to tell the user; may be NULL */
    bool regresses;            /* as well as classifies */
    bool is_extra;             /* "all" leaves it out */
    bool reads_windows;        /* and rows only as side inputs */
    /* Loads the library that `learn` needs. NULL when there is none to load. */
    bool (*is_available)(ht_error *error);
    /* About how much memory preparing and fitting take. */
    size_t (*bytes)(size_t rows, size_t columns, const ht_model_settings *settings);
    /* Whether `fit` takes only a sample of that many rows. NULL for never. */
    bool (*subsamples)(size_t rows, const ht_model_settings *settings);
    /* Copies `settings`. `rows` must outlive the result; a fit needs neither once it is made. */
    void *(*prepare)(const ht_matrix *rows, const ht_model_settings *settings);
    /* Some classes may have no rows. Threads may share `prepared`. */
    void *(*fit)(const void *prepared, const int *classes, int class_count, ht_random *random);
    /* Gives each row its class, and in `support` (rows by classes) 0 to 1 for every class. */
    void (*predict)(const void *fitted, const ht_matrix *rows, int *classes, ht_matrix *support);
    /* A model of sequences has these in place of `prepare` and `predict`, and sees no features.
     * Each sequence has a row a step, and all have the same columns, the shape's `step_columns`. */
    void *(*prepare_sequences)(const ht_matrix *const *sequences, size_t count,
                               const ht_model_settings *settings);
    void (*predict_sequences)(const void *fitted, const ht_matrix *const *sequences, size_t count,
                              int *classes, ht_matrix *support);

    /* From examples that fit.h has checked. For classes it may be NULL, or give NULL, to leave them
     * to `prepare` and `fit`. A model with no `fit` is not offered to `classify`. */
    void *(*learn)(const ht_examples *examples, const ht_training *training);
    /* Of more examples than this, which --NAME-rows sets, a random sample is taken. May be NULL. */
    size_t (*most_examples)(const ht_model_settings *settings);
    /* A new fit that goes on from `fitted`. NULL where the method has no such thing. */
    void *(*learn_further)(const void *fitted, const ht_examples *examples,
                           const ht_training *training);
    /* See ht_fit_scratch_bytes (NULL for none) and ht_fit_predict_one. */
    size_t (*scratch_bytes)(const void *fitted);
    void (*predict_one)(const void *fitted, const ht_example *example, void *scratch,
                        double *outputs);
    /* The same for `count` examples from `first` on, where that is quicker. May be NULL. */
    void (*predict_many)(const void *fitted, const ht_examples *examples, size_t first,
                         size_t count, double *outputs);

    /* The model's own importance of each column, in any unit. NULL when it has none. */
    const double *(*impurity)(const void *fitted);
    /* What `load` needs to give a fit that predicts exactly the same. */
    json_t *(*save)(const void *fitted);
    /* Trusts nothing in `saved`. The result has no `impurity`. */
    void *(*load)(const json_t *saved, const ht_model_shape *shape, ht_error *error);
    void (*free_fitted)(void *fitted);
    void (*free_prepared)(void *prepared);
} ht_model;

extern const ht_model ht_svm_model, ht_linear_svm_model, ht_polynomial_svm_model,
    ht_sigmoid_svm_model, ht_forest_model, ht_mlp_model, ht_tree_model, ht_knn_model,
    ht_xgboost_model, ht_hmm_model, ht_linear_model, ht_lstm_model, ht_c45_model;

static inline bool ht_model_reads_sequences(const ht_model *model) {
    return model->prepare_sequences != NULL;
}

enum {
    HT_MAX_MODELS = 16 /* room for every model, since a list names none twice */
};

typedef struct {
    size_t count;
    const ht_model *models[HT_MAX_MODELS];
} ht_model_list;

/* The model at `index`, or NULL past the last, of those that `classify` offers. */
const ht_choice *ht_model_choice(size_t index);
/* Of all models. NULL when there is none of that name. */
const ht_model *ht_model_find(const char *name);

/* Reads "svm,forest", or "all" for every model of features that is no extra. */
bool ht_model_list_parse(const char *names, ht_model_list *list, ht_error *error);

/* The settings that tuning tries. Number 0 is `given` itself. Each needs its own `prepare`. */
size_t ht_model_candidate_count(const ht_model *model);
ht_model_settings ht_model_candidate(const ht_model *model, const ht_model_settings *given,
                                     size_t index);
/* The options that tuning varies, as "--svm-cost 10 --svm-gamma-factor 1". The caller frees it. */
char *ht_model_describe_tuned(const ht_model *model, const ht_model_settings *settings);

/* The first class of those with the most votes. */
static inline int ht_winning_class(const double *votes, int class_count) {
    int winner = 0;
    for (int label = 1; label < class_count; label++)
        winner = votes[label] > votes[winner] ? label : winner;
    return winner;
}

static inline void ht_winning_classes(const ht_matrix *support, int *classes) {
    for (size_t row = 0; row < support->rows; row++)
        classes[row] = ht_winning_class(&HT_AT(support, row, 0), (int)support->columns);
}

#endif
