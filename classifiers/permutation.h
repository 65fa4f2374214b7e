#ifndef HT_CLASSIFIERS_PERMUTATION_H
#define HT_CLASSIFIERS_PERMUTATION_H

#include "classifiers/validation.h"

/* Gives the models of `result`, which hold their scores, and the whole their p-values. */
void ht_permutation_test(const ht_validation *validation, const ht_progress *progress,
                         ht_evaluation *result);

#endif
