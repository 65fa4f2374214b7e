/* Each worker has a socket. The parent sends it a task's index; it answers with steps and notes,
 * and then the reply. A socket that closes before the reply means that the worker died, and the
 * next task starts a new one. */
#include "pipeline/tracking/workers.h"

#include "core/process.h"
#include "pipeline/tracking/watchdog.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

/* Waking the parent for every frame would take time from the workers. */
static const gint64 STEP_INTERVAL_MICROSECONDS = 200000;
static const double LONGEST_TICK_SECONDS = 1;

enum {
    MESSAGE_TASK,
    MESSAGE_STEP,
    MESSAGE_NOTE,
    MESSAGE_REPLY,
};

typedef struct {
    ht_process process;
    size_t task;
    double share_done;
    ht_watchdog watch;
} worker;

typedef struct {
    const ht_tasks *tasks;
    worker *workers;
    struct pollfd *sockets;     /* one for each worker; -1 while it has no process */
    size_t next_free, finished; /* the first task that is no worker's yet, and a count */
    double patience_seconds, tick_seconds;
    gint64 next_tick_microseconds;
} pool;

typedef struct {
    int socket;
    gint64 next_step_microseconds;
} parent_link;

static void tell_parent(const parent_link *link, size_t kind, const void *data, size_t bytes) {
    if (!ht_message_send(link->socket, kind, data, bytes))
        _exit(1);
}

static void tell_step(void *context, G_GNUC_UNUSED const char *stage, size_t done, size_t total) {
    parent_link *link = context;
    gint64 now = g_get_monotonic_time();
    if (now < link->next_step_microseconds)
        return;
    link->next_step_microseconds = now + STEP_INTERVAL_MICROSECONDS;
    double share = total > done ? (double)done / (double)total : total > 0;
    tell_parent(link, MESSAGE_STEP, &share, sizeof share);
}

static void tell_note(void *context, const char *message) {
    tell_parent(context, MESSAGE_NOTE, message, strlen(message) + 1);
}

static void serve(void *context, int socket) {
    const pool *all = context;
    const ht_tasks *tasks = all->tasks;
    ht_process_follow_parent(socket);
    for (int other = 0; other < tasks->workers; other++)
        if (all->sockets[other].fd >= 0)
            close(all->sockets[other].fd);
    parent_link link = {socket, 0};
    ht_progress progress = {tell_step, tell_note, &link};
    for (g_auto(ht_message) task = {0}; ht_message_receive(socket, &task);) {
        g_autoptr(GByteArray) reply = g_byte_array_new();
        tasks->work(tasks->context, *(const size_t *)task.body, &progress, reply);
        tell_parent(&link, MESSAGE_REPLY, reply->data, reply->len);
    }
}

static bool start_worker(pool *all, int slot) {
    if (!ht_process_start(&all->workers[slot].process, serve, all))
        return false;
    all->sockets[slot] = (struct pollfd){all->workers[slot].process.socket, POLLIN, 0};
    return true;
}

/* As ht_process_end. */
static int end_worker(pool *all, int slot) {
    all->sockets[slot].fd = -1;
    return ht_process_end(&all->workers[slot].process);
}

static bool follows(const ht_tasks *tasks, size_t index) {
    return index < tasks->count && tasks->follows && tasks->follows(tasks->context, index);
}

/* `count` if there is none left. */
static size_t take_task(pool *all, size_t finished_task) {
    if (follows(all->tasks, finished_task + 1))
        return finished_task + 1;
    size_t task = all->next_free;
    if (task < all->tasks->count)
        while (follows(all->tasks, ++all->next_free))
            continue;
    return task;
}

static bool give_next_task(pool *all, int slot, ht_error *error) {
    all->workers[slot].share_done = 0;
    all->workers[slot].watch = (ht_watchdog){0};
    all->workers[slot].task = take_task(all, all->workers[slot].task);
    if (all->workers[slot].task == all->tasks->count) {
        end_worker(all, slot);
        return true;
    }
    if (all->sockets[slot].fd < 0 && !start_worker(all, slot))
        return ht_fail(error, "cannot start a worker process (%s); try fewer --threads",
                       g_strerror(errno));
    /* A failure here shows as a closed socket. */
    ht_message_send(all->sockets[slot].fd, MESSAGE_TASK, &all->workers[slot].task, sizeof(size_t));
    return true;
}

static bool finish_task(pool *all, int slot, const GByteArray *reply, const char *death,
                        ht_error *error) {
    size_t task = all->workers[slot].task;
    all->finished++;
    return give_next_task(all, slot, error) &&
           all->tasks->finish(all->tasks->context, task, reply, death, error);
}

static bool hear_worker(pool *all, int slot, ht_error *error) {
    const ht_tasks *tasks = all->tasks;
    size_t task = all->workers[slot].task;
    g_auto(ht_message) message = {0};
    if (!ht_message_receive(all->sockets[slot].fd, &message))
        return finish_task(all, slot, NULL, ht_process_cause(end_worker(all, slot)), error);
    all->workers[slot].watch.idle_seconds = 0;
    if (message.kind == MESSAGE_STEP) {
        memcpy(&all->workers[slot].share_done, message.body, sizeof(double));
        return true;
    }
    if (message.kind == MESSAGE_NOTE) {
        tasks->note(tasks->context, task, message.body);
        return true;
    }
    g_autoptr(GByteArray) reply =
        g_byte_array_new_take(g_steal_pointer(&message.body), message.bytes);
    return finish_task(all, slot, reply, NULL, error);
}

/* Time is counted in ticks, so that a pause of this process, however long, counts as one. */
static bool end_hung_workers(pool *all, ht_error *error) {
    gint64 now = g_get_monotonic_time();
    if (now < all->next_tick_microseconds)
        return true;
    all->next_tick_microseconds = now + (gint64)(all->tick_seconds * G_USEC_PER_SEC);
    for (int slot = 0; slot < all->tasks->workers; slot++) {
        worker *watched = &all->workers[slot];
        if (all->sockets[slot].fd < 0 ||
            ht_watchdog_look(&watched->watch, watched->process.id, all->tick_seconds) <
                all->patience_seconds)
            continue;
        end_worker(all, slot);
        g_autofree char *death = g_strdup_printf(
            "it hung, and was ended after the %g s of --patience", all->patience_seconds);
        if (!finish_task(all, slot, NULL, death, error))
            return false;
    }
    return true;
}

static bool run_pool(pool *all, ht_error *error) {
    const ht_tasks *tasks = all->tasks;
    ht_progress_step(tasks->progress, tasks->stage, 0, 100);
    for (int slot = 0; slot < tasks->workers; slot++)
        if (!give_next_task(all, slot, error))
            return false;
    while (all->finished < tasks->count) {
        if (poll(all->sockets, (nfds_t)tasks->workers, (int)(1000 * all->tick_seconds) + 1) < 0) {
            if (errno == EINTR)
                continue;
            return ht_fail(error, "cannot wait for the workers (%s); try fewer --threads",
                           g_strerror(errno));
        }
        double running = 0;
        for (int slot = 0; slot < tasks->workers; slot++) {
            if (all->sockets[slot].revents && !hear_worker(all, slot, error))
                return false;
            running += all->workers[slot].share_done;
        }
        if (!end_hung_workers(all, error))
            return false;
        double share = ((double)all->finished + running) / (double)tasks->count;
        ht_progress_step(tasks->progress, tasks->stage, (size_t)(100 * share), 100);
    }
    return true;
}

bool ht_workers_run(const ht_tasks *tasks, ht_error *error) {
    g_autofree worker *workers = g_new0(worker, tasks->workers);
    g_autofree struct pollfd *sockets = g_new(struct pollfd, tasks->workers);
    for (int slot = 0; slot < tasks->workers; slot++) {
        workers[slot].task = tasks->count;
        sockets[slot] = (struct pollfd){.fd = -1};
    }
    double patience =
        tasks->patience_seconds > 0 ? tasks->patience_seconds : HT_USUAL_PATIENCE_SECONDS;
    pool all = {tasks, workers, sockets, .patience_seconds = patience,
                .tick_seconds = MIN(patience / 8, LONGEST_TICK_SECONDS)};
    bool done = run_pool(&all, error);
    for (int slot = 0; slot < tasks->workers; slot++)
        end_worker(&all, slot);
    return done;
}
