/* Page faults take a third of the time of a long recording, unless the allocator is helped. */
#ifndef HT_CORE_MEMORY_H
#define HT_CORE_MEMORY_H

#include <glib.h>

/* As g_realloc_n, for an array that may be large and will be filled. Free it with g_free. */
void *ht_array_resize(void *array, size_t count, size_t item_bytes);

static inline double *ht_doubles_new(size_t count) {
    return (double *)ht_array_resize(NULL, count, sizeof(double));
}

/* Tunes the allocator of a process that is ours alone. */
void ht_memory_keep_freed(void);

#endif
