/* All that a run's results depend on, as one digest. */
#ifndef HT_PIPELINE_RUN_RUN_KEY_H
#define HT_PIPELINE_RUN_RUN_KEY_H

#include "core/digest.h"
#include "pipeline/analysis/results.h"

/* Of the study's tables as they lie on the disk now. None if one cannot be read twice. */
ht_digest ht_tables_digest(const char *study, const char *out_folder);

/* For a study that is planned, with its cache filled. `tables` is from before it was read. None if
 * the results cannot be vouched for. */
ht_digest ht_run_key(const ht_results *results, const GArray *outcomes, const char *out_folder,
                     const ht_digest *tables);

#endif
