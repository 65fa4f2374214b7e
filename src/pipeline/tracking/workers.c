/* Each worker has a socket. The parent sends it a task's index; it answers with steps and notes,
 * and then the reply. A socket that closes before the reply means that the worker died, and the
 * next task starts a new one. */
#include "pipeline/tracking/workers.h"

#include "pipeline/tracking/watchdog.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Waking the parent for every frame would take time from the workers. */
static const gint64 STEP_INTERVAL_MICROSECONDS = 200000;
static const double LONGEST_TICK_SECONDS = 1;

enum {
    MESSAGE_STEP,
    MESSAGE_NOTE,
    MESSAGE_REPLY,
};

typedef struct {
    size_t kind, bytes;
} message_head;

typedef struct {
    pid_t process;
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

static bool transfer(int socket, void *data, size_t bytes, bool sending) {
    for (char *cursor = data; bytes > 0;) {
        ssize_t moved =
            sending ? send(socket, cursor, bytes, MSG_NOSIGNAL) : recv(socket, cursor, bytes, 0);
        if (moved < 0 && errno == EINTR)
            continue;
        if (moved <= 0)
            return false;
        cursor += moved;
        bytes -= (size_t)moved;
    }
    return true;
}

static void tell_parent(const parent_link *link, size_t kind, const void *data, size_t bytes) {
    message_head head = {kind, bytes};
    if (!transfer(link->socket, &head, sizeof head, true) ||
        !transfer(link->socket, (void *)data, bytes, true))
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

/* Ends with _exit: the exit handlers and the unwritten output belong to the parent. */
static _Noreturn void serve(const ht_tasks *tasks, int socket) {
    parent_link link = {socket, 0};
    ht_progress progress = {tell_step, tell_note, &link};
    for (size_t index = 0; transfer(socket, &index, sizeof index, false);) {
        g_autoptr(GByteArray) reply = g_byte_array_new();
        tasks->work(tasks->context, index, &progress, reply);
        tell_parent(&link, MESSAGE_REPLY, reply->data, reply->len);
    }
    _exit(0);
}

static bool start_worker(pool *all, int slot) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return false;
    pid_t parent = getpid(), process = fork();
    if (process == 0) {
        if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 || getppid() != parent)
            _exit(1);
        close(ends[0]);
        for (int other = 0; other < all->tasks->workers; other++)
            if (all->sockets[other].fd >= 0)
                close(all->sockets[other].fd);
        serve(all->tasks, ends[1]);
    }
    close(ends[1]);
    if (process < 0) {
        close(ends[0]);
        return false;
    }
    all->workers[slot].process = process;
    all->sockets[slot] = (struct pollfd){ends[0], POLLIN, 0};
    return true;
}

/* Gives the wait status. A worker that has already died keeps its own. */
static int end_worker(pool *all, int slot) {
    int status = 0;
    if (all->sockets[slot].fd < 0)
        return status;
    kill(all->workers[slot].process, SIGKILL);
    close(all->sockets[slot].fd);
    all->sockets[slot].fd = -1;
    while (waitpid(all->workers[slot].process, &status, 0) < 0 && errno == EINTR)
        continue;
    return status;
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
    transfer(all->sockets[slot].fd, &all->workers[slot].task, sizeof(size_t), true);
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
    int socket = all->sockets[slot].fd;
    message_head head = {0};
    g_autoptr(GByteArray) body = g_byte_array_new();
    bool alive = transfer(socket, &head, sizeof head, false) &&
                 transfer(socket, g_byte_array_set_size(body, head.bytes)->data, head.bytes, false);
    all->workers[slot].watch.idle_seconds = 0;
    if (alive && head.kind == MESSAGE_STEP) {
        memcpy(&all->workers[slot].share_done, body->data, sizeof(double));
        return true;
    }
    if (alive && head.kind == MESSAGE_NOTE) {
        tasks->note(tasks->context, task, (const char *)body->data);
        return true;
    }
    int status = alive ? 0 : end_worker(all, slot);
    const char *death = WIFSIGNALED(status) ? g_strsignal(WTERMSIG(status)) : "it gave up";
    return finish_task(all, slot, alive ? body : NULL, death, error);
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
            ht_watchdog_look(&watched->watch, watched->process, all->tick_seconds) <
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
