/* Cross-validation of several models, for the true labels and for shuffled ones. */
#ifndef HT_CLASSIFIERS_VALIDATION_H
#define HT_CLASSIFIERS_VALIDATION_H

#include "classifiers/design.h"
#include "classifiers/model.h"
#include "classifiers/scaling.h"

/* Random streams of one seed. Stream 0 makes the folds. */
#define HT_FIT_STREAM(fold) ((UINT64_C(1) << 32) + (fold))
#define HT_SHUFFLE_STREAM(shuffle) ((UINT64_C(2) << 32) + (shuffle))
#define HT_IMPORTANCE_STREAM(fold) ((UINT64_C(3) << 32) + (fold))

/* All that one fold needs and that does not depend on the labels. */
typedef struct {
    int number;
    int *training_rows, *held_out_rows;
    ht_column_scale *scales;
    ht_matrix *training, *held_out;
    void *prepared[HT_MAX_MODELS];
} ht_fold;

typedef struct {
    const ht_layout *layout;
    const ht_evaluation_settings *settings;
    ht_model_list list;
    uint64_t seed;
    int threads;    /* no more than memory allows */
    int *folds;     /* per row, for the true labels */
    ht_fold **kept; /* per fold; NULL when they would take too much memory */
} ht_validation;

/* One cross-validation. */
typedef struct {
    const int *classes, *folds;
    int *predictions[HT_MAX_MODELS]; /* per row; NULL skips the model */
} ht_round;

/* Borrows `layout` and `settings`. */
ht_validation *ht_validation_new(const ht_layout *layout, const ht_evaluation_settings *settings,
                                 const ht_model_list *list, const ht_work_settings *work);
void ht_validation_free(ht_validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_validation, ht_validation_free)

/* Fills the predictions of all the rounds, in parallel. */
void ht_validation_run(const ht_validation *validation, const ht_round *rounds, size_t count);

/* Gives a kept fold if `folds` is validation->folds and there is one, or else makes it. */
ht_fold *ht_fold_take(const ht_validation *validation, const int *folds, int number);
void ht_fold_release(const ht_validation *validation, ht_fold *fold);

/* Fits the list's `model` to the fold's training rows. `classes` is per row of the whole table. */
void *ht_fold_fit(const ht_validation *validation, const ht_fold *fold, size_t model,
                  const int *classes);

double ht_balanced_accuracy(const int *classes, const int *predictions, size_t rows);

#endif
