#include "core/memory.h"

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

/* The advice covers all of the block's pages: a mapping that it split could not grow in place. */
void *ht_array_resize(void *array, size_t count, size_t item_bytes) {
    char *start = g_realloc_n(array, count, item_bytes);
    if (count * item_bytes >= HUGE_PAGE_BYTES) {
        size_t lead = (uintptr_t)start % (size_t)getpagesize();
        madvise(start - lead, lead + malloc_usable_size(start), MADV_HUGEPAGE);
    }
    return start;
}

/* By default glibc hands LIBSVM's cache back to the system after every fit, and faulting it in
 * again takes a tenth of a permutation test. These are the limits that glibc's own may grow to. */
void ht_memory_keep_freed(void) {
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 64 << 20);
}
