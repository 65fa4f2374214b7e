/* What corrections.csv means for a study's trials, beyond their tracks. */
#ifndef HT_PIPELINE_TRIALS_EDITS_H
#define HT_PIPELINE_TRIALS_EDITS_H

#include "pipeline/trials/outcome.h"

#include <jansson.h>

/* Counts the edits of one view of the trial, and takes it out of use if they say so or are stale.
 */
void ht_edits_plan(const ht_trial *view, ht_outcome *trial);

/* Fails the trial, and gives false, if its times were taken on another clock than its video's. */
bool ht_edits_suit_clock(const ht_trial *given, ht_outcome *trial);

/* Deals a recording's counts out to its pieces, by time. */
void ht_edits_count_pieces(const ht_outcome *whole);

/* For run.json, by kind; NULL if there are no edits. */
json_t *ht_edit_counts_record(const ht_edit_counts *counts);

/* Adds the counts of the study, and of each condition. */
void ht_record_edits(json_t *record, const GArray *outcomes);

#endif
