/* The job of `fitts`. */
#ifndef HT_PIPELINE_EFFORT_FITTS_H
#define HT_PIPELINE_EFFORT_FITTS_H

#include "pipeline/settings.h"

/* An ht_job: fits Fitts's law to a table of trials, and writes the tables and the report. */
bool ht_fit_fitts(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error);

#endif
