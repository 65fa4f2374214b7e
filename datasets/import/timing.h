/* Reads a described file, and gives each of its frames a true time. */
#ifndef HT_DATASETS_IMPORT_TIMING_H
#define HT_DATASETS_IMPORT_TIMING_H

#include "datasets/import/format.h"

/* The positions are in the source's `values`. `frame` is NaN where the file has no numbers. */
typedef bool (*ht_timed_frame)(void *context, double frame, double seconds, ht_error *error);

/* Adds to `notes`, as text that it then owns, what the user should know of the file's clock. */
bool ht_timing_read(ht_source *source, ht_timed_frame write, void *context, GPtrArray *notes,
                    ht_error *error);

#endif
