/* Finding a run's input again from its output folder, whatever the present directory is. */
#ifndef HT_PIPELINE_RUN_WHEREABOUTS_H
#define HT_PIPELINE_RUN_WHEREABOUTS_H

#include "pipeline/analysis/results.h"

/* If the run was given a relative path, records the directory that it started in. That is written
 * relative to `out_folder`, so that the two can be moved together. */
void ht_whereabouts_record(json_t *record, const char *out_folder, const ht_results *results);

/* Where a `path` that the run was given leads from here. The caller frees it. */
char *ht_whereabouts_find(const char *out_folder, const json_t *record, const char *path);

#endif
