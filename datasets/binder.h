/* Our own CSV files as the sheets of one workbook. */
#ifndef HT_DATASETS_BINDER_H
#define HT_DATASETS_BINDER_H

#include "core/error.h"
#include "core/progress.h"

/* The content of an .xlsx file, which the caller frees. A table that is past Excel's limits is left
 * out, with a note; it fails if that leaves none. */
GString *ht_bind_tables(const char *const *paths, size_t count, const ht_progress *progress,
                        ht_error *error);

#endif
