/* How long calls tell their caller where they are. The library itself never prints. */
#ifndef HANDTRACE_PROGRESS_H
#define HANDTRACE_PROGRESS_H

#include <stddef.h>

/* Either function may be NULL. They are never called two at once, and their text lasts only
 * until they return. */
typedef struct {
    /* `done` of `total` steps of `stage` are finished; `total` is 0 when it is unknown. */
    void (*step)(void *context, const char *stage, size_t done, size_t total);
    /* Something that the user should read, such as why a trial was left out. */
    void (*note)(void *context, const char *message);
    void *context;
} ht_progress;

#endif
