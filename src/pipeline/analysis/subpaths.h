/* The step behind --clusters, and its tables. */
#ifndef HT_PIPELINE_ANALYSIS_SUBPATHS_H
#define HT_PIPELINE_ANALYSIS_SUBPATHS_H

#include "pipeline/analysis/results.h"

void ht_subpaths_name_files(GPtrArray *names);

/* Clusters the paths of the used trials, if that is wanted, and writes the tables. Past the limit
 * on their size, it leaves the reason in `results->not_clustered`. */
bool ht_results_write_subpaths(ht_results *results, const char *folder, ht_error *error);

#endif
