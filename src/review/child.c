#include "review/child.h"

#include "core/process.h"

#include <errno.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

enum {
    MESSAGE_QUESTION,
    MESSAGE_REPLY,
    MESSAGE_ERROR,
};

struct ht_child {
    ht_process process;
    ht_child_work *work;
    void *context;
    size_t question_bytes;
    bool is_killed;
};

/* The child must not keep the server's sockets open, nor those of other children. */
static void leave_parent(int socket) {
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    setpgid(0, 0);
    ht_process_close_others(socket);
}

static void serve(void *context, int socket) {
    const ht_child *self = context;
    leave_parent(socket);
    for (g_auto(ht_message) question = {0}; ht_message_receive(socket, &question);) {
        g_autoptr(GByteArray) reply = g_byte_array_new();
        ht_error error = {0};
        bool is_done = self->work(self->context, question.body, reply, &error);
        alarm(0);
        if (is_done)
            ht_message_send(socket, MESSAGE_REPLY, reply->data, reply->len);
        else
            ht_message_send(socket, MESSAGE_ERROR, &error, sizeof error);
    }
}

ht_child *ht_child_start(ht_child_work *work, void *context, size_t question_bytes,
                         ht_error *error) {
    ht_child child = {.work = work, .context = context, .question_bytes = question_bytes};
    if (!ht_process_start(&child.process, serve, &child)) {
        ht_error_set(error, HT_ERROR_INPUT, "cannot start a process (%s)", g_strerror(errno));
        return NULL;
    }
    setpgid(child.process.id, child.process.id);
    return g_memdup2(&child, sizeof child);
}

GByteArray *ht_child_ask(ht_child *child, const void *question, GMutex *held, ht_error *error) {
    g_auto(ht_message) reply = {0};
    int socket = child->process.socket;
    g_mutex_unlock(held);
    bool has_replied = ht_message_send(socket, MESSAGE_QUESTION, question, child->question_bytes) &&
                       ht_message_receive(socket, &reply);
    g_mutex_lock(held);
    if (has_replied && reply.kind == MESSAGE_REPLY)
        return g_byte_array_new_take(g_steal_pointer(&reply.body), reply.bytes);
    if (has_replied) {
        memcpy(error, reply.body, sizeof *error);
        return NULL;
    }
    ht_child_kill(child);
    int signal_number = ht_process_end(&child->process);
    if (signal_number == SIGALRM)
        ht_error_set(error, HT_ERROR_INPUT, "the decoder hung, and was stopped");
    else
        ht_error_set(error, HT_ERROR_INPUT, "the decoder crashed (%s)",
                     ht_process_cause(signal_number));
    return NULL;
}

bool ht_child_is_alive(const ht_child *child) {
    return child && !child->is_killed;
}

void ht_child_kill(ht_child *child) {
    if (!ht_child_is_alive(child))
        return;
    kill(-child->process.id, SIGKILL);
    child->is_killed = true;
}

void ht_child_free(ht_child *child) {
    if (!child)
        return;
    ht_child_kill(child);
    ht_process_end(&child->process);
    g_free(child);
}
