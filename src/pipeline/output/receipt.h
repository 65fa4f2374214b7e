/* What the last run in a folder was made from, and what it wrote and said. A run that would do the
 * very same need not do it. */
#ifndef HT_PIPELINE_OUTPUT_RECEIPT_H
#define HT_PIPELINE_OUTPUT_RECEIPT_H

#include "core/digest.h"
#include "pipeline/output/output.h"

typedef struct {
    ht_digest key;   /* none if the run must not be reused */
    GPtrArray *told; /* its notes; frees them */
    char *answer;
    ht_error failure; /* of no kind if all went well */
} ht_run_summary;

/* True if the folder holds, untouched, the results of a run with `summary->key`. The rest of the
 * summary is then filled in. */
bool ht_receipt_recall(const ht_output *output, int threads, ht_run_summary *summary);

/* The results that the folder's last run wrote, as its run.json lists them. The caller frees it. */
json_t *ht_receipt_files(const char *folder);

/* Before results are replaced: moves those that someone has changed into edited/, with a note. */
bool ht_receipt_retire(const ht_output *output, int threads, const ht_progress *progress,
                       ht_error *error);

/* After they have been. If it cannot be written, the next run only takes longer. */
void ht_receipt_write(const ht_output *output, const GPtrArray *names, int threads,
                      const ht_run_summary *summary);

#endif
