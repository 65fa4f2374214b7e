/* Other tools' tracks, as a study. */
#ifndef HT_DATASETS_IMPORT_IMPORT_H
#define HT_DATASETS_IMPORT_IMPORT_H

#include "core/progress.h"
#include "datasets/import/settings.h"

/* Writes trials.csv and samples.csv, with a trial for each of `paths`, a list that ends in NULL.
 * Fails if any file does, but writes the others. */
bool ht_import(const char *const *paths, const char *folder, const ht_import_settings *settings,
               const ht_progress *progress, ht_error *error);

#endif
