/* The bytes of a file, unpacked if it is gzipped. Messages leave it to the caller to name the file.
 */
#ifndef HT_DATASETS_BYTE_SOURCE_H
#define HT_DATASETS_BYTE_SOURCE_H

#include "core/error.h"

typedef struct ht_byte_source ht_byte_source;

/* After a failure, errno says why. */
ht_byte_source *ht_byte_source_open(const char *path);
void ht_byte_source_free(ht_byte_source *source);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_byte_source, ht_byte_source_free)

/* `count` receives less than `wanted` only at the end. */
bool ht_byte_source_read(ht_byte_source *source, char *bytes, size_t wanted, size_t *count,
                         ht_error *error);

/* How much of the file has been read, from 0 to 1; NaN unless it is a plain file. */
double ht_byte_source_share(const ht_byte_source *source);

/* Always false, with errno's reason. */
bool ht_fail_unreadable(ht_error *error);

#endif
