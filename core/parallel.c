#include "core/parallel.h"

#include <glib.h>
#include <sched.h>
#include <stdatomic.h>

typedef struct {
    size_t count;
    ht_parallel_body body;
    void *context;
    atomic_size_t next_index;
    atomic_int next_worker;
} shared_loop;

int ht_available_threads(void) {
    /* GLib's count ignores the affinity mask, which is how schedulers grant cores. */
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
    return (int)g_get_num_processors();
}

static void *work(void *argument) {
    shared_loop *loop = argument;
    int worker = atomic_fetch_add(&loop->next_worker, 1);
    for (size_t index; (index = atomic_fetch_add(&loop->next_index, 1)) < loop->count;)
        loop->body(loop->context, index, worker);
    return NULL;
}

void ht_parallel_for(size_t count, int threads, ht_parallel_body body, void *context) {
    shared_loop loop = {.count = count, .body = body, .context = context};
    g_autoptr(GPtrArray) helpers = g_ptr_array_new();
    for (int started = 1; started < threads && (size_t)started < count; started++) {
        GThread *helper = g_thread_try_new("handtrace", work, &loop, NULL);
        if (helper)
            g_ptr_array_add(helpers, helper);
    }
    work(&loop);
    for (guint i = 0; i < helpers->len; i++)
        g_thread_join(helpers->pdata[i]);
}
