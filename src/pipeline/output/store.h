/* Files that only this program reads back. Each ends in a seal over its name and content, so one
 * that is cut off, damaged, misplaced or of another format counts as absent. */
#ifndef HT_PIPELINE_OUTPUT_STORE_H
#define HT_PIPELINE_OUTPUT_STORE_H

#include "core/error.h"

/* Differs between builds whose sources, compiler or FFmpeg differ. */
extern const char ht_build_digest[];

/* Safe beside other processes that do the same. */
bool ht_store_put(const char *folder, const char *name, const void *bytes, size_t count,
                  ht_error *error);

/* NULL if it is absent. The bytes are aligned for any type. */
GBytes *ht_store_get(const char *folder, const char *name);

/* Removes all files of the folder but those named in the set `kept`, which may be NULL, and then
 * the folder if it is empty. */
void ht_store_prune(const char *folder, GHashTable *kept);

#endif
