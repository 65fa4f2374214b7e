/* Every pair of classes, and the correction for having tested them all. */
#ifndef HT_CLASSIFIERS_PAIRS_H
#define HT_CLASSIFIERS_PAIRS_H

#include "classifiers/subset.h"

/* Of the classes that have rows, as yet without evaluations; none if there are just two. Free it
 * with g_free. */
ht_class_pair *ht_pairs_list(const ht_labelled_rows *table, size_t *count);

/* The pair's rows, as classes 0 and 1. `names` is room for the two names, which it borrows. */
ht_subset ht_pair_rows(const ht_labelled_rows *table, const ht_class_pair *pair,
                       const char *names[2]);

/* The shuffles that let one of `count` pairs reach half the significance level once corrected. */
int ht_pairs_least_shuffles(size_t count);

/* Corrects the pairs' p-values, which so far allow only for their own candidates. */
void ht_pairs_correct(ht_evaluation *whole);

#endif
