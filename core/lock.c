/* The lock is on a file, since network disks lock no folders. Its last holder removes it, so
 * whoever gets it must check that it is still the file of that name. */
#include "core/lock.h"

#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

/* The workers of a run that was just killed take a moment to follow it. */
enum {
    TRIES = 50,
    PAUSE_MICROSECONDS = 10000,
};

struct ht_lock {
    char *folder, *path;
    int file;
};

static bool is_current(const ht_lock *lock) {
    struct stat held, named;
    return fstat(lock->file, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_ino == named.st_ino;
}

/* Gives 0, or the cause. */
static int try_once(ht_lock *lock, ht_lock_kind kind) {
    if (mkdir(lock->folder, 0777) != 0 && errno != EEXIST)
        return errno;
    lock->file = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (lock->file < 0)
        return errno == ENOENT || errno == ESTALE ? EWOULDBLOCK : errno;
    int cause = flock(lock->file, (kind == HT_LOCK_SHARED ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0
                    ? errno
                : is_current(lock) ? 0
                                   : EWOULDBLOCK;
    if (cause) {
        close(lock->file);
        lock->file = -1;
    }
    return cause;
}

static bool fail_locking(const char *folder, int cause, ht_error *error) {
    if (cause == EWOULDBLOCK)
        return ht_fail(error,
                       "%s: another handtrace is writing there; wait for it to end, or give -o "
                       "another folder",
                       folder);
    if (cause == ENOLCK || cause == ENOSYS || cause == EOPNOTSUPP)
        return ht_fail(error,
                       "%s: its disk cannot lock files (%s); give -o a folder on another disk, or "
                       "have this one mounted with locks",
                       folder, g_strerror(cause));
    return ht_fail_writing(folder, g_strerror(cause), error);
}

ht_lock *ht_lock_take(const char *folder, ht_lock_kind kind, ht_error *error) {
    if (!ht_folder_make(folder, error))
        return NULL;
    g_autoptr(ht_lock) lock = g_new(ht_lock, 1);
    *lock = (ht_lock){g_build_filename(folder, HT_PRIVATE_FOLDER, NULL),
                      g_build_filename(folder, HT_PRIVATE_FOLDER, "lock", NULL), -1};
    int cause = try_once(lock, kind);
    for (int tried = 1; cause == EWOULDBLOCK && tried < TRIES; tried++) {
        g_usleep(PAUSE_MICROSECONDS);
        cause = try_once(lock, kind);
    }
    return !cause || fail_locking(folder, cause, error) ? g_steal_pointer(&lock) : NULL;
}

void ht_lock_free(ht_lock *lock) {
    if (!lock)
        return;
    if (lock->file >= 0) {
        if (flock(lock->file, LOCK_EX | LOCK_NB) == 0 && is_current(lock))
            unlink(lock->path);
        close(lock->file);
        rmdir(lock->folder);
    }
    g_free(lock->folder);
    g_free(lock->path);
    g_free(lock);
}
