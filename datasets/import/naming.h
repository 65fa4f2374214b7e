/* From a file's points to the study's joints. */
#ifndef HT_DATASETS_IMPORT_NAMING_H
#define HT_DATASETS_IMPORT_NAMING_H

#include "datasets/import/format.h"

/* Reads --points and --rename. The caller unrefs the array. */
GArray *ht_naming_rules(const ht_import_settings *settings, ht_error *error);

/* Marks the wanted points, and gives a joint's name for each point, or NULL for one that is left
 * out. The caller unrefs the array. */
GPtrArray *ht_naming_apply(const GArray *rules, ht_source *source, GPtrArray *notes,
                           ht_error *error);

/* The first names, with commas between and a count of the rest. The caller frees it. */
char *ht_naming_list(const GPtrArray *names);

#endif
