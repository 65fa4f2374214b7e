/* For one who gives another tool's file to a command that reads samples. */
#ifndef HT_DATASETS_IMPORT_ADVICE_H
#define HT_DATASETS_IMPORT_ADVICE_H

#include "core/error.h"

/* If `path` is such a file, replaces `error` with one that says how to import it. */
void ht_import_advise(const char *path, ht_error *error);

#endif
