/* Dealing items to the folds of a cross-validation. Both fill a fold for each item, and give the
 * number of folds, none of which is empty. */
#ifndef HT_PREDICT_DEALING_H
#define HT_PREDICT_DEALING_H

#include "core/random.h"

#include <glib.h>

/* Keeps each group whole: a fold each, or if there are more than `most`, several to a fold.
 * Each item's group is below `count`, or -1 to give it the fold -1. */
int ht_folds_between(const int *groups, size_t count, int most, ht_random *random, int *folds);

/* An item belongs to `kinds` groups at once, such as its user and its class. */
typedef struct {
    const int *groups; /* items by kinds; no two kinds share a number */
    size_t count, kinds, group_count;
} ht_memberships;

/* Spreads every group over the folds, as evenly as the others allow. */
int ht_folds_within(const ht_memberships *items, int most, ht_random *random, int *folds);

#endif
