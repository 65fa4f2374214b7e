/* Columns from file names, by a pattern such as {participant}_{condition}_{trial}. */
#ifndef HT_DATASETS_PATTERN_H
#define HT_DATASETS_PATTERN_H

#include "core/error.h"

typedef struct ht_pattern ht_pattern;

/* {NAME} is a field, * is any text, and / goes up into the names of folders. The file's ending may
 * be left out. */
ht_pattern *ht_pattern_new(const char *text, ht_error *error);
void ht_pattern_free(ht_pattern *pattern);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_pattern, ht_pattern_free)

/* The fields' names as column keys, in a list that ends in NULL. */
const char *const *ht_pattern_fields(const ht_pattern *pattern);

/* A value for each field, which the caller frees. Fails if the path does not fit, or fits in
 * several ways. The message leaves it to the caller to name the file. */
GStrv ht_pattern_match(const ht_pattern *pattern, const char *path, ht_error *error);

/* The file's name without its folder and its ending, as valid text. The caller frees it. */
char *ht_file_stem(const char *path);

#endif
