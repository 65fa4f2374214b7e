/* A child process, and messages to and from it over a socket. In the parent nothing here takes a
 * lock of GLib's, which a child that another thread forks meanwhile would find held for ever. */
#ifndef HT_CORE_PROCESS_H
#define HT_CORE_PROCESS_H

#include <glib.h>
#include <stdbool.h>
#include <sys/types.h>

typedef struct {
    pid_t id; /* 0 while there is none */
    int socket;
} ht_process;

typedef struct {
    size_t kind, bytes;
    void *body; /* never NULL once received */
} ht_message;

enum {
    HT_SPAWNED_SOCKET = 3
};

/* A forked child. It ends when `body` returns, without the parent's exit handlers or unwritten
 * output. On failure errno says why. */
bool ht_process_start(ht_process *process, void (*body)(void *context, int socket), void *context);

/* Another program, which is safe whatever the parent's threads are doing. It has the standard three
 * files, and its socket as HT_SPAWNED_SOCKET. On failure errno says why. */
bool ht_process_spawn(ht_process *process, const char *program);

/* Kills the child unless it has ended, and gives the signal that ended it, or 0. */
int ht_process_end(ht_process *process);

/* "Segmentation fault" or the like, for what ht_process_end gave. */
const char *ht_process_cause(int signal_number);

/* For a child: it is killed when the thread that started it ends. */
void ht_process_follow_parent(int socket);

/* For a child: closes all files but the standard three and `socket`. */
void ht_process_close_others(int socket);

/* Both fail when the other side has gone. */
bool ht_message_send(int socket, size_t kind, const void *body, size_t bytes);
/* Replaces what `message` held; it starts as {0}. */
bool ht_message_receive(int socket, ht_message *message);

void ht_message_clear(ht_message *message);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ht_message, ht_message_clear)

#endif
