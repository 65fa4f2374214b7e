/* Cross-validation of a grid of candidates, for the true labels and for shuffled ones. */
#ifndef HT_CLASSIFIERS_VALIDATION_H
#define HT_CLASSIFIERS_VALIDATION_H

#include "classifiers/design.h"
#include "classifiers/grid.h"
#include "classifiers/meter.h"

/* Random streams of one seed. Stream 0 makes the folds. */
#define HT_FIT_STREAM(fold) ((UINT64_C(1) << 32) + (fold))
#define HT_SHUFFLE_STREAM(shuffle) ((UINT64_C(2) << 32) + (shuffle))
#define HT_IMPORTANCE_STREAM(fold) ((UINT64_C(3) << 32) + (fold))
#define HT_SPLIT_STREAM (UINT64_C(4) << 32)

/* Equal scores summed from other recalls may differ by rounding. */
#define HT_SCORE_TOLERANCE 1e-12

typedef struct ht_tuner ht_tuner;

/* One fold, as one chain transforms it. */
typedef struct {
    int number;
    bool is_kept;
    int *training_rows, *held_out_rows;
    ht_fitted_chain *chain;
    ht_matrix *training, *held_out;
    const ht_matrix **sequences; /* of the training rows, then the held-out ones; or NULL */
    void **prepared;             /* per learner; NULL where each fit prepares for itself */
    ht_tuner *tuner;             /* NULL where each round makes its own, or none */
} ht_fold;

typedef struct {
    const ht_layout *layout;
    const ht_grid *grid;
    uint64_t seed;
    int threads;     /* no more than memory allows */
    ht_meter *meter; /* NULL unless the caller sets it */
    int *folds;      /* per row, for the true labels */
    ht_fold **kept;  /* chains by folds; NULL where a chain needs labels, or memory ran out */
} ht_validation;

/* One cross-validation. */
typedef struct {
    int *classes, *folds; /* per row */
    int fold_count;       /* rows of later folds are never held out */
    bool has_true_folds;  /* `folds` are the validation's */
    const bool *wanted;   /* per candidate, borrowed; NULL for all */
    int *predictions;     /* candidates by rows */
    int *choices;         /* candidates by folds: tuning's numbers for ht_model_candidate */
    /* For a caller that asks only whether scores reach this. A candidate that no longer can is not
     * fitted to its remaining folds, and is taken to be right in them. */
    double least_score;
    atomic_ullong *losses; /* per candidate: the score that it has lost so far */
} ht_round;

/* Borrows `layout` and `grid`. Keeps up to `kept_bytes` of work that does not depend on the labels,
 * for all the rounds that have the true labels' folds. */
ht_validation *ht_validation_new(const ht_layout *layout, const ht_grid *grid,
                                 const ht_work_settings *work, size_t kept_bytes);
void ht_validation_free(ht_validation *validation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_validation, ht_validation_free)

/* Copies `classes`, and deals the folds for them: folds that were balanced for the true labels
 * alone would give those an unfair start. */
ht_round ht_round_make(const ht_validation *validation, const int *classes);
void ht_round_clear(ht_round *round);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_round, ht_round_clear)

/* Fills the predictions and choices of the rounds, in parallel. All have the same fold_count. */
void ht_validation_run(const ht_validation *validation, const ht_round *rounds, size_t count);

/* Gives a kept fold if there is one for this round, or else makes it. */
ht_fold *ht_fold_take(const ht_validation *validation, const ht_round *round, size_t chain,
                      int number);
void ht_fold_release(const ht_validation *validation, ht_fold *fold);

/* Fits a candidate of the fold's chain to its training rows, with the round's choice of settings.
 */
void *ht_fold_fit(const ht_validation *validation, const ht_round *round, const ht_fold *fold,
                  size_t candidate);

double ht_balanced_accuracy(const int *classes, const int *predictions, size_t rows);

#endif
