/* The trials that --split-trials found, in the place of their recordings. */
#ifndef HT_PIPELINE_TRIALS_FOUND_H
#define HT_PIPELINE_TRIALS_FOUND_H

#include "datasets/study.h"
#include "pipeline/trials/outcome.h"

typedef struct {
    ht_table *table; /* as a trials.csv */
    GArray *outcomes;
    GPtrArray *recordings; /* ht_recording_summary, borrowed from the measured outcomes */
} ht_found;

/* Takes the results out of the `measured` outcomes, which must outlive it, and leaves them the
 * names that they have in its table. Tells `progress` of the trials that are left out. */
ht_found *ht_found_new(const ht_study *study, GArray *measured, const ht_progress *progress);
void ht_found_free(ht_found *found);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_found, ht_found_free)

/* Whether splitting adds this column to the table. `name` may be NULL. */
bool ht_found_adds_column(const char *name);

#endif
