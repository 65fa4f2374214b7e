/* Trials of one class that were made in one go. */
#ifndef HT_CLASSIFIERS_BLOCKS_H
#define HT_CLASSIFIERS_BLOCKS_H

#include "classifiers/evaluate.h"
#include "classifiers/strata.h"

typedef struct {
    int *of_row;
    int *classes; /* of each block */
    int *starts;  /* each group's first block, and then the end */
    int group_count;
} ht_blocks;

/* The table's recordings, if each is of one class; else its runs of rows of one class, if they are
 * far longer than chance makes them; else none. */
ht_blocking ht_blocks_find(const ht_labelled_rows *table, const ht_strata *groups,
                           ht_blocks *blocks);
void ht_blocks_clear(ht_blocks *blocks);

#endif
