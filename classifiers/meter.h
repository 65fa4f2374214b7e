/* One count of fits for a whole evaluation, so that the time left is that of the whole job. */
#ifndef HT_CLASSIFIERS_METER_H
#define HT_CLASSIFIERS_METER_H

#include "core/progress.h"

#include <stdatomic.h>

typedef struct {
    const ht_progress *progress;
    GThread *owner; /* the only thread that may call `progress` */
    atomic_size_t done;
    size_t total;
    size_t later; /* expected of the comparisons that have not begun */
} ht_meter;

/* The present comparison has about this many fits to go. */
void ht_meter_expect(ht_meter *meter, size_t fits);

/* For any thread. `meter` may be NULL. */
void ht_meter_add(ht_meter *meter, size_t fits);

#endif
