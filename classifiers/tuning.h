/* Chooses the models' settings by a cross-validation within one set of training rows. */
#ifndef HT_CLASSIFIERS_TUNING_H
#define HT_CLASSIFIERS_TUNING_H

#include "classifiers/validation.h"

/* For one chain of `outer`, and the listed rows of its table (NULL: the first `count`). Both must
 * outlive it. It keeps up to `kept_bytes` of work that does not depend on the labels. */
ht_tuner *ht_tuner_new(const ht_validation *outer, size_t chain, const int *rows, size_t count,
                       size_t kept_bytes);
void ht_tuner_free(ht_tuner *tuner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_tuner, ht_tuner_free)

/* Gives each learner that is `wanted` (NULL: all) its number for ht_model_candidate. `classes` is
 * per row of the whole table. Threads may share the tuner. */
void ht_tuner_choose(const ht_tuner *tuner, const int *classes, const bool *wanted, int *choices);

#endif
