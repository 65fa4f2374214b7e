/* Runs tasks in long-lived child processes, so that a crash or a hang costs one task and no more.
 */
#ifndef HT_PIPELINE_TRACKING_WORKERS_H
#define HT_PIPELINE_TRACKING_WORKERS_H

#include "core/error.h"
#include "core/progress.h"

enum {
    HT_USUAL_PATIENCE_SECONDS = 120
};

typedef struct {
    size_t count;
    int workers;
    void *context;
    const char *stage; /* progress is told the percentage of all tasks under this name */
    const ht_progress *progress;
    /* In a worker, on a copy of the caller's memory: appends the task's result to `reply`. */
    void (*work)(void *context, size_t index, const ht_progress *progress, GByteArray *reply);
    /* On the calling thread: a note that the task gave to its `progress`. */
    void (*note)(void *context, size_t index, const char *message);
    /* On the calling thread, once for each task. If the worker died, `reply` is NULL and `death`
     * says how. Failing stops all work. */
    bool (*finish)(void *context, size_t index, const GByteArray *reply, const char *death,
                   ht_error *error);
    /* Whether the task must go to the worker of the task before it. May be NULL for never. */
    bool (*follows)(void *context, size_t index);
    /* A worker that neither steps nor reads for so long is killed. 0 for the usual time. */
    double patience_seconds;
} ht_tasks;

/* Tasks that follow no other start in rising order. */
bool ht_workers_run(const ht_tasks *tasks, ht_error *error);

#endif
