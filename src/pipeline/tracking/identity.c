/* The stamp includes the inode and its time of change, which, unlike the time of modification, no
 * copying program can set. */
#include "pipeline/tracking/identity.h"

#include "pipeline/output/store.h"
#include "video/parts.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

/* How long a file system's clock may stand still, if it shows fractions of a second and if not. */
static const gint64 FINE_TICK_MICROSECONDS = 20000, COARSE_TICK_MICROSECONDS = 2000000;

/* Opening makes a network disk ask its server. */
static bool look_up(const char *path, struct stat *status) {
    int file =
        stat(path, status) == 0 && S_ISREG(status->st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    bool is_known = file >= 0 && fstat(file, status) == 0;
    if (file >= 0)
        close(file);
    return is_known;
}

/* `*wait_microseconds` receives the time until a further change is sure to show in the stamp. */
static ht_digest stamp_of(const GPtrArray *parts, gint64 *wait_microseconds) {
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        struct stat status;
        if (!look_up(parts->pdata[i], &status))
            return (ht_digest){0};
        g_autofree char *place = g_canonicalize_filename(parts->pdata[i], NULL);
        ht_key_append(key, place);
        struct timespec changed = status.st_ctim;
        gint64 facts[] = {(gint64)status.st_ino,  status.st_size, status.st_mtim.tv_sec,
                          status.st_mtim.tv_nsec, changed.tv_sec, changed.tv_nsec};
        g_string_append_len(key, (const char *)facts, sizeof facts);
        gint64 tick = changed.tv_nsec ? FINE_TICK_MICROSECONDS : COARSE_TICK_MICROSECONDS;
        gint64 age = g_get_real_time() - changed.tv_sec * G_USEC_PER_SEC - changed.tv_nsec / 1000;
        if (age > -tick)
            *wait_microseconds = MAX(*wait_microseconds, tick - age);
    }
    return parts->len ? ht_digest_of_text(key) : (ht_digest){0};
}

/* An image's number tells its time, and a file's ending how it is read. */
static ht_digest content_of(const char *path, const GPtrArray *parts) {
    bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    g_autoptr(GString) key = g_string_new(NULL);
    for (guint i = 0; i < parts->len; i++) {
        g_autofree char *name = g_path_get_basename(parts->pdata[i]);
        ht_digest part = ht_digest_of_file(parts->pdata[i]);
        if (!*part.text)
            return part;
        ht_key_append(key, is_folder ? name : strrchr(name, '.'));
        ht_key_append(key, part.text);
    }
    return ht_digest_of_text(key);
}

/* FAT and exFAT have no time of change, and behind FUSE may be anything. */
static bool stamps_tell_all(const char *path) {
    struct statfs disk;
    return statfs(path, &disk) == 0 && disk.f_type != MSDOS_SUPER_MAGIC &&
           disk.f_type != EXFAT_SUPER_MAGIC && disk.f_type != FUSE_SUPER_MAGIC;
}

ht_identity ht_identity_find(const char *path, const char *store) {
    g_autoptr(GPtrArray) parts = ht_video_parts(path);
    gint64 wait_microseconds = 0;
    ht_identity identity = {.stamp = stamp_of(parts, &wait_microseconds)};
    if (!*identity.stamp.text)
        return identity;
    bool is_telling = stamps_tell_all(path);
    g_autoptr(GBytes) known = is_telling ? ht_store_get(store, identity.stamp.text) : NULL;
    if (known && g_bytes_get_size(known) == HT_DIGEST_LETTERS) {
        memcpy(identity.content.text, g_bytes_get_data(known, NULL), HT_DIGEST_LETTERS);
        return identity;
    }
    if (wait_microseconds > 0)
        g_usleep((gulong)wait_microseconds);
    identity.content = content_of(path, parts);
    identity.is_news = is_telling && *identity.content.text && ht_identity_holds(&identity, path);
    return identity;
}

bool ht_identity_keep(ht_identity *identity, const char *store, ht_error *error) {
    bool is_news = identity->is_news;
    identity->is_news = false;
    return !is_news || ht_store_put(store, identity->stamp.text, identity->content.text,
                                    HT_DIGEST_LETTERS, error);
}

bool ht_identity_holds(const ht_identity *identity, const char *path) {
    g_autoptr(GPtrArray) parts = ht_video_parts(path);
    gint64 unused = 0;
    return g_str_equal(stamp_of(parts, &unused).text, identity->stamp.text);
}
