/* The scores of the true labels. */
#ifndef HT_CLASSIFIERS_SCORING_H
#define HT_CLASSIFIERS_SCORING_H

#include "classifiers/validation.h"

/* From the finished round of the true labels: all but the split, importance, p-values, verdict and
 * pairs. */
ht_evaluation *ht_score_round(const ht_validation *validation, const ht_round *round);

/* Adds the scores of one random split of the trials, as scikit-learn's train_test_split makes it:
 * blind to groups and classes, with `test_share` of the trials, rounded up, held out. */
void ht_score_split(const ht_validation *validation, double test_share, ht_evaluation *result);

#endif
