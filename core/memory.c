#include "core/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    MAPPED_BYTES = 32 << 20, /* from which glibc maps a block apart, and grows it without a copy */
};

/* The advice covers all of the block's pages: a mapping that it split could not grow in place. */
static void *advised(char *block, size_t bytes) {
    if (bytes >= HUGE_PAGE_BYTES) {
        size_t lead = (uintptr_t)block % (size_t)getpagesize();
        madvise(block - lead, lead + malloc_usable_size(block), MADV_HUGEPAGE);
    }
    return block;
}

void *ht_array_resize(void *array, size_t count, size_t item_bytes) {
    size_t bytes = count * item_bytes, held = malloc_usable_size(array);
    if (!array || bytes < HUGE_PAGE_BYTES || bytes <= held || held >= MAPPED_BYTES)
        return advised(g_realloc_n(array, count, item_bytes), bytes);
    /* realloc would make its copy before the advice. */
    void *grown = memcpy(advised(g_malloc_n(count, item_bytes), bytes), array, held);
    g_free(array);
    return grown;
}

/* By default glibc hands LIBSVM's cache back to the system after every fit, and faulting it in
 * again takes a tenth of a permutation test. These are the limits that glibc's own may grow to. */
void ht_memory_keep_freed(void) {
    mallopt(M_MMAP_THRESHOLD, MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}
