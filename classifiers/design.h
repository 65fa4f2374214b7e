/* Which rows belong together: what is held out whole, and how labels may be shuffled. */
#ifndef HT_CLASSIFIERS_DESIGN_H
#define HT_CLASSIFIERS_DESIGN_H

#include "classifiers/blocks.h"
#include "classifiers/strata.h"
#include "core/random.h"

typedef struct {
    const ht_labelled_rows *table;
    ht_design design;
    int group_count, fold_count;
    ht_strata units; /* what is held out whole: groups, or with one group, trials */
    int class_trials[HT_MAX_CLASSES], class_units[HT_MAX_CLASSES];
    ht_blocking blocking;
    ht_blocks blocks; /* all zeros unless labels are shuffled by blocks */
} ht_layout;

/* Borrows `table`. `folds` is as in the settings. */
ht_layout ht_layout_make(const ht_labelled_rows *table, int folds);
void ht_layout_clear(ht_layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_layout, ht_layout_clear)

/* Gives each row a fold, for these `classes`. No fold is empty. */
void ht_layout_folds(const ht_layout *layout, const int *classes, uint64_t seed, int *folds);

/* Gives each row the row whose value it takes in a random shuffle. */
void ht_layout_shuffle(const ht_layout *layout, ht_random *random, int *donors);

/* The same for the labels, which keep to their blocks. */
void ht_layout_shuffle_labels(const ht_layout *layout, ht_random *random, int *classes);

/* How many shuffles of the labels differ by more than the names of the classes. */
double ht_layout_distinct_shuffles(const ht_layout *layout);

#endif
