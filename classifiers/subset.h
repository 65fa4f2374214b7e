/* Some rows of a table, as a table of their own. */
#ifndef HT_CLASSIFIERS_SUBSET_H
#define HT_CLASSIFIERS_SUBSET_H

#include "classifiers/evaluate.h"

typedef struct {
    ht_labelled_rows table; /* borrows the names from the whole */
    ht_matrix *features;
    int *classes, *groups, *recordings;
    const ht_matrix **sequences;
} ht_subset;

/* Of the listed rows (NULL: the first `count`). */
ht_subset ht_subset_make(const ht_labelled_rows *whole, const int *rows, size_t count);
void ht_subset_clear(ht_subset *subset);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_subset, ht_subset_clear)

/* The same for one number a row. Free it with g_free. */
int *ht_pick_numbers(const int *whole, const int *rows, size_t count);
/* And for a list of sequences, which are borrowed. NULL gives NULL. */
const ht_matrix **ht_pick_sequences(const ht_matrix *const *whole, const int *rows, size_t count);

#endif
