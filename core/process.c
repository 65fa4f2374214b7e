#include "core/process.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool connect_ends(int ends[2]) {
    return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0;
}

static bool keep_parents_end(ht_process *process, pid_t id, const int ends[2]) {
    close(ends[1]);
    if (id < 0)
        close(ends[0]);
    else
        *process = (ht_process){id, ends[0]};
    return id > 0;
}

bool ht_process_start(ht_process *process, void (*body)(void *context, int socket), void *context) {
    int ends[2];
    if (!connect_ends(ends))
        return false;
    pid_t id = fork();
    if (id == 0) {
        close(ends[0]);
        body(context, ends[1]);
        _exit(0);
    }
    return keep_parents_end(process, id, ends);
}

/* A program that inherited a blocked signal, or an ignored SIGCHLD, could not mind its children. */
static void init_with_plain_signals(posix_spawnattr_t *attributes) {
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_init(attributes);
    posix_spawnattr_setsigmask(attributes, &signals);
    sigaddset(&signals, SIGCHLD);
    posix_spawnattr_setsigdefault(attributes, &signals);
    posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

bool ht_process_spawn(ht_process *process, const char *program) {
    int ends[2];
    if (!connect_ends(ends))
        return false;
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, ends[1], HT_SPAWNED_SOCKET);
    posix_spawn_file_actions_addclosefrom_np(&files, HT_SPAWNED_SOCKET + 1);
    posix_spawnattr_t attributes;
    init_with_plain_signals(&attributes);
    pid_t id = 0;
    int failure =
        posix_spawn(&id, program, &files, &attributes, (char *[]){(char *)program, NULL}, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    errno = failure;
    return keep_parents_end(process, failure ? -1 : id, ends);
}

int ht_process_end(ht_process *process) {
    int status = 0;
    if (!process->id)
        return 0;
    kill(process->id, SIGKILL);
    close(process->socket);
    while (waitpid(process->id, &status, 0) < 0 && errno == EINTR)
        continue;
    *process = (ht_process){0, -1};
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

const char *ht_process_cause(int signal_number) {
    const char *cause = signal_number ? sigdescr_np(signal_number) : NULL;
    return cause ? cause : "it gave up";
}

void ht_process_follow_parent(int socket) {
    /* The parent may have gone already; the socket remembers who made it. */
    struct ucred maker;
    if (prctl(PR_SET_PDEATHSIG, SIGKILL) != 0 ||
        getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &maker, &(socklen_t){sizeof maker}) != 0 ||
        maker.pid != getppid())
        _exit(1);
}

void ht_process_close_others(int socket) {
    for (int file = STDERR_FILENO + 1; file < socket; file++)
        close(file);
    closefrom(MAX(socket, STDERR_FILENO) + 1);
}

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

bool ht_message_send(int socket, size_t kind, const void *body, size_t bytes) {
    size_t head[] = {kind, bytes};
    return transfer(socket, head, sizeof head, true) && transfer(socket, (void *)body, bytes, true);
}

bool ht_message_receive(int socket, ht_message *message) {
    size_t head[2];
    if (!transfer(socket, head, sizeof head, false))
        return false;
    *message = (ht_message){head[0], head[1], g_realloc(message->body, MAX(head[1], 1))};
    return transfer(socket, message->body, message->bytes, false);
}

void ht_message_clear(ht_message *message) {
    g_free(message->body);
    *message = (ht_message){0};
}
