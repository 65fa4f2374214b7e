/* What became of each trial, for run.json and for a report. */
#ifndef HT_PIPELINE_TRIALS_RECORDS_H
#define HT_PIPELINE_TRIALS_RECORDS_H

#include "datasets/study.h"
#include "pipeline/output/json.h"
#include "pipeline/trials/outcome.h"
#include "report/report.h"

/* Adds what became of each trial to `record`, and returns it. */
json_t *ht_record_outcomes(json_t *record, const GArray *outcomes);

/* Parts of any report. `text` keeps what the first makes; the caller frees the second. */
ht_report_trial ht_report_trial_of(const ht_outcome *outcome, GStringChunk *text);
char *ht_report_title(const ht_study *study, const char *input);

#endif
