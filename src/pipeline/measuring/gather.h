/* A run's tracks, or the pieces of its recordings, gathered into one table of samples. */
#ifndef HT_PIPELINE_MEASURING_GATHER_H
#define HT_PIPELINE_MEASURING_GATHER_H

#include "pipeline/measuring/plan.h"

/* Takes the trials whose clips were tracked to their end, in the table's order. Writes nothing if
 * there are none. */
bool ht_gather_samples(const ht_study *study, const GArray *outcomes, const ht_settings *settings,
                       const char *out_folder, ht_error *error);

#endif
