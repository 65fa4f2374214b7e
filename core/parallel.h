#ifndef HT_CORE_PARALLEL_H
#define HT_CORE_PARALLEL_H

#include <stddef.h>

/* The cores that this process may run on. */
int ht_available_threads(void);

/* `worker` is below `threads`, and no two calls at once share it: use it to pick scratch memory. */
typedef void (*ht_parallel_body)(void *context, size_t index, int worker);

/* Calls `body` once for each index below `count`, on up to `threads` threads, the caller's among
 * them. Indices start in rising order. Returns when all are done. */
void ht_parallel_for(size_t count, int threads, ht_parallel_body body, void *context);

#endif
