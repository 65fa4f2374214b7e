#include "pipeline/tracking/spool.h"

#include "pipeline/tracking/starts.h"

#include <errno.h>
#include <unistd.h>

struct ht_spool {
    const ht_settings *settings;
    FILE *file;
    GMutex putting;
    off_t length;
    GHashTable *stretches; /* by clip */
};

typedef struct {
    off_t start;
    size_t rows;
} stretch;

static bool fail_spooling(ht_error *error) {
    return ht_fail(error,
                   "cannot keep tracks in %s (%s); make room there, or name another folder in "
                   "TMPDIR",
                   g_get_tmp_dir(), g_strerror(errno));
}

ht_spool *ht_spool_new(const ht_settings *settings, ht_error *error) {
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "handtrace-XXXXXX", NULL);
    int descriptor = g_mkstemp(path);
    FILE *file = descriptor >= 0 && unlink(path) == 0 ? fdopen(descriptor, "w+b") : NULL;
    if (!file) {
        fail_spooling(error);
        return NULL;
    }
    /* A worker that is forked must inherit nothing to flush. */
    (void)setvbuf(file, NULL, _IONBF, 0);
    ht_spool *spool = g_new(ht_spool, 1);
    *spool =
        (ht_spool){settings, file, .stretches = g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    g_mutex_init(&spool->putting);
    return spool;
}

void ht_spool_free(ht_spool *spool) {
    if (!spool)
        return;
    (void)fclose(spool->file);
    g_hash_table_unref(spool->stretches);
    g_mutex_clear(&spool->putting);
    g_free(spool);
}

bool ht_spool_put(ht_spool *spool, const ht_outcome *clip, const ht_tracked *track,
                  const ht_outcome *twin, ht_error *error) {
    G_GNUC_UNUSED g_autoptr(GMutexLocker) alone = g_mutex_locker_new(&spool->putting);
    stretch own = {spool->length, track->frames * (size_t)track->points.count};
    const stretch *place = twin ? g_hash_table_lookup(spool->stretches, twin) : &own;
    g_hash_table_insert(spool->stretches, (void *)clip, g_memdup2(place, sizeof *place));
    if (twin)
        return true;
    spool->length += (off_t)(own.rows * sizeof *track->rows);
    return fwrite(track->rows, sizeof *track->rows, own.rows, spool->file) == own.rows ||
           fail_spooling(error);
}

ht_tracked *ht_spool_get(const ht_spool *spool, const ht_outcome *clip, ht_error *error) {
    const stretch *place = g_hash_table_lookup(spool->stretches, clip);
    size_t bytes = place->rows * sizeof(ht_track_row);
    g_autofree ht_tracked *track = g_malloc(sizeof *track + bytes);
    ht_clip_settings own = ht_clip_settings_of(clip, spool->settings);
    *track = ht_tracked_of(&own, track + 1, place->rows);
    if (pread(fileno(spool->file), track + 1, bytes, place->start) == (ssize_t)bytes)
        return g_steal_pointer(&track);
    fail_spooling(error);
    return NULL;
}
