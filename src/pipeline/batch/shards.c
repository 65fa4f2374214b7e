/* Videos are dealt out whole, those with the most clips and then the largest first, each to the
 * shard with the fewest clips and then the fewest bytes. */
#include "pipeline/batch/shards.h"

#include "core/file.h"
#include "core/lock.h"
#include "pipeline/jobs.h"
#include "pipeline/tracking/cache.h"

#include <string.h>
#include <sys/stat.h>

static const char MARK_ENDING[] = ".finished";

typedef struct {
    size_t clips, bytes;
} load;

typedef struct {
    char *path; /* in one spelling, however the table has it */
    load size;
    int shard; /* from 0 */
} video;

static void video_free(void *self) {
    g_free(((video *)self)->path);
    g_free(self);
}

static int compare_loads(load a, load b) {
    return a.clips != b.clips ? (a.clips > b.clips ? 1 : -1)
                              : (a.bytes > b.bytes) - (a.bytes < b.bytes);
}

static int compare_largest_first(const void *first, const void *second) {
    const video *a = *(const video *const *)first, *b = *(const video *const *)second;
    int order = compare_loads(b->size, a->size);
    return order ? order : strcmp(a->path, b->path);
}

/* A folder's own size differs between file systems, so it does not count. */
static video *video_of(const ht_outcome *clip, GHashTable *by_path, GPtrArray *videos) {
    g_autofree char *path = g_canonicalize_filename(clip->given->video_path, NULL);
    video *film = g_hash_table_lookup(by_path, path);
    if (film)
        return film;
    struct stat status;
    g_ptr_array_add(videos, film = g_new0(video, 1));
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode))
        film->size.bytes = (size_t)status.st_size;
    g_hash_table_insert(by_path, film->path = g_steal_pointer(&path), film);
    return film;
}

static void deal_out(GPtrArray *videos, int shards) {
    g_ptr_array_sort(videos, compare_largest_first);
    int in_use = (int)MIN((guint)shards, videos->len);
    g_autofree load *loads = g_new0(load, in_use + 1);
    for (guint i = 0; i < videos->len; i++) {
        video *film = videos->pdata[i];
        for (int shard = 1; shard < in_use; shard++)
            if (compare_loads(loads[shard], loads[film->shard]) < 0)
                film->shard = shard;
        loads[film->shard].clips += film->size.clips;
        loads[film->shard].bytes += film->size.bytes;
    }
}

GPtrArray *ht_shard_clips(const GArray *outcomes, ht_shard shard) {
    g_autoptr(GPtrArray) clips = ht_outcomes_clips(outcomes);
    g_autoptr(GPtrArray) videos = g_ptr_array_new_with_free_func(video_free);
    g_autoptr(GHashTable) by_path = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree video **of_clip = g_new0(video *, clips->len);
    for (guint i = 0; i < clips->len; i++) {
        const ht_outcome *clip = clips->pdata[i];
        if (clip->fate != HT_FATE_USED)
            continue;
        of_clip[i] = video_of(clip, by_path, videos);
        of_clip[i]->size.clips++;
    }
    deal_out(videos, MAX(shard.count, 1));
    GPtrArray *own = g_ptr_array_new();
    for (guint i = 0; i < clips->len; i++)
        if (of_clip[i] && of_clip[i]->shard == MAX(shard.number - 1, 0))
            g_ptr_array_add(own, clips->pdata[i]);
    return own;
}

static char *shard_file(const ht_batch_settings *batch, int number, const char *ending) {
    return g_strdup_printf("%s/" HT_SHARD_PREFIX "%d%s", batch->shard_logs, number, ending);
}

static bool leave_mark(const ht_batch_settings *batch, ht_error *error) {
    if (!batch->shard_logs)
        return true;
    g_autofree char *path = shard_file(batch, batch->shard.number, MARK_ENDING);
    g_autoptr(GString) nothing = g_string_new(NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS) || ht_file_write(path, nothing, error);
}

static size_t tell_failures(const GPtrArray *clips, const ht_cache *cache,
                            const ht_progress *progress) {
    size_t failed = 0;
    for (guint i = 0; i < clips->len; i++) {
        ht_outcome *clip = clips->pdata[i];
        const char *reason = ht_cache_failure(cache, clip);
        if (!reason)
            continue;
        ht_outcome_drop(clip, HT_FATE_FAILED, "%s", reason);
        ht_outcome_tell(clip, progress);
        failed++;
    }
    return failed;
}

static bool track_share(void *progress, const ht_planned_run *run, ht_error *error) {
    const ht_batch_settings *batch = &run->settings->batch;
    if (run->study->samples) {
        ht_progress_note(progress, "a study of samples has nothing to track");
        return leave_mark(batch, error);
    }
    if (!ht_output_check(run->out_folder, "run", run->source, run->file_names, error))
        return false;
    g_autoptr(ht_lock) lock = ht_lock_take(run->out_folder, HT_LOCK_SHARED, error);
    g_autoptr(GPtrArray) clips = ht_shard_clips(run->outcomes, batch->shard);
    if (!lock || !ht_cache_fill(run->settings->cache, clips, progress, error) ||
        !leave_mark(batch, error))
        return false;
    size_t failed = tell_failures(clips, run->settings->cache, progress);
    ht_progress_note(progress,
                     "shard %d/%d has tracks for %zu of its %u clips; once all shards have ended, "
                     "run the same without --shard",
                     batch->shard.number, batch->shard.count, clips->len - failed, clips->len);
    return failed == 0 || ht_fail(error, "%zu of %u clips failed", failed, clips->len);
}

bool ht_shard_run(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, ht_error *error) {
    return ht_run_plan(input, out_folder, settings, progress, track_share, (void *)progress, error);
}

/* Slurm's own word on a job that it ended, else the log's last line. The caller frees it. */
static char *cause_in(const char *log_path) {
    g_autofree char *raw = NULL;
    size_t length = 0;
    if (!g_file_get_contents(log_path, &raw, &length, NULL))
        return g_strdup("it left no log, so it was cancelled before it began, or could not start");
    g_autofree char *log = g_strchomp(g_utf8_make_valid(raw, (gssize)length));
    const char *line = strstr(log, "*** JOB "), *last_break = strrchr(log, '\n');
    if (!line)
        line = last_break ? last_break + 1 : log;
    return *line ? g_strdup_printf("%s says: %.*s", log_path, (int)strcspn(line, "\n"), line)
                 : g_strdup_printf("it was killed, and %s is empty", log_path);
}

json_t *ht_shards_unfinished(const ht_batch_settings *batch, const ht_progress *progress) {
    json_t *list = NULL;
    for (int number = 1; batch->shard_logs && number <= batch->after_shards; number++) {
        g_autofree char *mark = shard_file(batch, number, MARK_ENDING);
        if (g_file_test(mark, G_FILE_TEST_EXISTS))
            continue;
        g_autofree char *log = shard_file(batch, number, HT_SHARD_LOG_ENDING);
        g_autofree char *cause = cause_in(log);
        ht_progress_note(progress, "shard %d/%d failed, so this run tracks what it left: %s",
                         number, batch->after_shards, cause);
        list = list ? list : json_array();
        json_array_append_new(list, json_pack("{si si so}", "shard", number, "of",
                                              batch->after_shards, "cause", ht_text_record(cause)));
    }
    return list;
}
