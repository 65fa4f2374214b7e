/* Fitting again without each fold of some examples, to see a model's errors on unseen ones. */
#ifndef HT_PREDICT_FOLDS_H
#define HT_PREDICT_FOLDS_H

#include "core/progress.h"
#include "predict/blend.h"

typedef ht_grasp_blend *(*ht_grasp_fitter)(const ht_grasp_blend *start,
                                           const ht_grasp_selection *training,
                                           const ht_work_settings *work, ht_error *error);

typedef struct {
    ht_grasp_fitter fit;
    const ht_grasp_blend *start;
    bool by_user;                /* else by reach */
    int fold_count;              /* fewer are made if there are fewer users or reaches; may be 0 */
    const ht_progress *progress; /* may be NULL */
} ht_grasp_folding;

/* Gives the fit to all of `chosen`. `*held_out` receives each example's prediction by the fit that
 * lacked its fold, or NULL with no folds. */
ht_grasp_blend *ht_grasp_fit_folds(const ht_grasp_folding *folding,
                                   const ht_grasp_selection *chosen, const ht_work_settings *work,
                                   ht_matrix **held_out, ht_error *error);

/* How many users, or else reaches, the examples come from. */
size_t ht_grasp_count_groups(const ht_grasp_selection *chosen, bool by_user);

#endif
