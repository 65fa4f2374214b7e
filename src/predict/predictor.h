/* Training, adapting and applying a grasp model over chosen examples. Scaling, stopping and
 * intervals are learned from the chosen examples alone. */
#ifndef HT_PREDICT_PREDICTOR_H
#define HT_PREDICT_PREDICTOR_H

#include "core/progress.h"
#include "predict/examples.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_grasp_model, ht_grasp_model_free)

/* Uses the settings that the examples were made with. `progress` may be NULL. */
ht_grasp_model *ht_grasp_fit(const ht_grasp_selection *training, const ht_work_settings *work,
                             const ht_progress *progress, ht_error *error);

/* A new model, which has also learned from all of `own`, the examples of one new user. */
ht_grasp_model *ht_grasp_adapt(const ht_grasp_model *model, const ht_grasp_selection *own,
                               const ht_work_settings *work, ht_error *error);

/* Each has a row for each chosen example. */
typedef struct {
    ht_matrix *values;        /* by outputs; a class is its index */
    ht_matrix *lows, *highs;  /* by outputs; NaN for labels, and with no calibration folds */
    ht_matrix *probabilities; /* by the target's `class_total` */
    bool *plausible;          /* the same shape: the set of classes that should hold the truth */
    /* What a stream would say, but for MOVING_ON. It gives numbers only when this is OK. */
    ht_grasp_status *statuses;
} ht_grasp_predictions;

/* Of zeros. */
ht_grasp_predictions *ht_grasp_predictions_new(const ht_grasp_target *target, size_t count);
ht_grasp_predictions *ht_grasp_predict(const ht_grasp_model *model,
                                       const ht_grasp_selection *chosen, int threads);
/* The same from outputs that are `given`, and which it overwrites. */
ht_grasp_predictions *ht_grasp_predictions_from(const ht_grasp_model *model,
                                                const ht_grasp_selection *chosen, ht_matrix *given);
void ht_grasp_predictions_free(ht_grasp_predictions *predictions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_grasp_predictions, ht_grasp_predictions_free)

#endif
