#ifndef HT_CLASSIFIERS_PERMUTATION_H
#define HT_CLASSIFIERS_PERMUTATION_H

#include "classifiers/sequential.h"
#include "classifiers/validation.h"

/* Gives the candidates of `result`, which hold their scores, and the whole their p-values. Each is
 * a test that begins as `start`. The validation needs a meter. */
void ht_permutation_test(const ht_validation *validation, const ht_sequential_test *start,
                         ht_evaluation *result);

#endif
