/* The folder holds three kinds of sealed file: a packet under its track's or failure's key, a
 * video's content digest under its stamp, and an index of the key that each trial had last. */
#include "pipeline/tracking/cache.h"

#include "core/lock.h"
#include "core/parallel.h"
#include "pipeline/clips/snapshot.h"
#include "pipeline/output/store.h"
#include "pipeline/tracking/dispatch.h"
#include "pipeline/tracking/identity.h"
#include "pipeline/tracking/track_key.h"

#include <string.h>

static const char INDEX_NAME[] = "index";

enum {
    FILES_PER_THREAD_AND_STEP = 32
};

typedef struct {
    ht_digest key, failure_key; /* none if an input cannot be read */
    bool is_stored;
    GBytes *held; /* a failure, or a track that is not fit to store */
} slot;

struct ht_cache {
    char *folder;
    const ht_settings *settings;
    GHashTable *identities; /* by path */
    GHashTable *slots;      /* by clip, for those that it was filled with */
};

static void slot_free(void *self) {
    g_bytes_unref(((slot *)self)->held);
    g_free(self);
}

ht_cache *ht_cache_new(const char *out_folder, const ht_settings *settings) {
    ht_cache *cache = g_new(ht_cache, 1);
    *cache = (ht_cache){g_build_filename(out_folder, HT_PRIVATE_FOLDER, "cache", NULL), settings,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
                        g_hash_table_new_full(NULL, NULL, NULL, slot_free)};
    return cache;
}

void ht_cache_free(ht_cache *cache) {
    if (!cache)
        return;
    g_hash_table_unref(cache->identities);
    g_hash_table_unref(cache->slots);
    g_free(cache->folder);
    g_free(cache);
}

static ht_identity *identity_of(const ht_cache *cache, const char *path) {
    return g_hash_table_lookup(cache->identities, path);
}

typedef struct {
    const ht_cache *cache;
    void **items;
} batch;

static void identify_one(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const batch *job = context;
    *identity_of(job->cache, job->items[index]) =
        ht_identity_find(job->items[index], job->cache->folder);
}

/* Adds the clip's inputs that are new to the cache to `paths`. They have no identity yet. */
static void list_inputs(ht_cache *cache, const ht_outcome *clip, GPtrArray *paths) {
    ht_clip_inputs inputs = ht_clip_inputs_of(clip, cache->settings);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs.paths); i++)
        if (inputs.paths[i] && !g_hash_table_contains(cache->identities, inputs.paths[i])) {
            char *path = g_strdup(inputs.paths[i]);
            g_hash_table_insert(cache->identities, path, g_new0(ht_identity, 1));
            g_ptr_array_add(paths, path);
        }
}

static ht_digest key_of(const ht_cache *cache, const ht_outcome *clip) {
    ht_clip_inputs inputs = ht_clip_inputs_of(clip, cache->settings);
    g_autoptr(GString) contents = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs.paths); i++) {
        const ht_identity *identity = inputs.paths[i] ? identity_of(cache, inputs.paths[i]) : NULL;
        if (identity && !*identity->content.text)
            return (ht_digest){0};
        g_string_append_printf(contents, "%s,", identity ? identity->content.text : "");
    }
    return ht_track_key(clip, cache->settings, contents->str);
}

static ht_digest failure_key_of(const ht_cache *cache, const ht_outcome *clip,
                                const ht_digest *key) {
    ht_clip_inputs inputs = ht_clip_inputs_of(clip, cache->settings);
    g_autoptr(GString) stamps = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs.paths); i++)
        if (inputs.paths[i])
            g_string_append(stamps, identity_of(cache, inputs.paths[i])->stamp.text);
    return *key->text ? ht_failure_key(clip, cache->settings, key, stamps->str) : *key;
}

/* The camera and the analysed point shape no track, so they are not in its key. But the pictures
 * must suit the one, and the picture of the start is of a frame that shows the other. */
static bool serves(const ht_cache *cache, const ht_outcome *clip, GBytes *packet) {
    ht_unpacked found = ht_packet_open(packet, clip, cache->settings);
    ht_error tracking_tells;
    if (clip->camera && !ht_camera_check_picture(clip->camera, found.head->width,
                                                 found.head->height, &tracking_tells))
        return false;
    g_autofree ht_start_record *start = ht_snapshot_take(
        NULL, &found.track, ht_points_find(&found.track.points, cache->settings->analysed),
        found.head->point_frame);
    return start && found.start ? start->frame == found.start->frame : !start && !found.start;
}

static GBytes *load(const ht_cache *cache, const ht_outcome *clip, const ht_digest *key) {
    g_autoptr(GBytes) packet = *key->text ? ht_store_get(cache->folder, key->text) : NULL;
    return packet && serves(cache, clip, packet) ? g_steal_pointer(&packet) : NULL;
}

static ht_digest find_key(ht_cache *cache, const ht_outcome *clip) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    list_inputs(cache, clip, paths);
    ht_parallel_for(paths->len, 1, identify_one, &(batch){cache, paths->pdata});
    return key_of(cache, clip);
}

GBytes *ht_cache_find(ht_cache *cache, const ht_outcome *clip) {
    ht_digest key = find_key(cache, clip);
    return load(cache, clip, &key);
}

bool ht_cache_check(ht_cache *cache, const ht_outcome *clip, ht_error *error) {
    ht_digest key = find_key(cache, clip), failure_key = failure_key_of(cache, clip, &key);
    g_autoptr(GBytes) packet = load(cache, clip, &failure_key);
    if (packet)
        *error = ((const ht_trial_reply *)g_bytes_get_data(packet, NULL))->error;
    return !packet;
}

bool ht_cache_holds(ht_cache *cache, const ht_outcome *clip) {
    g_autoptr(GBytes) packet = ht_cache_find(cache, clip);
    return packet != NULL;
}

static bool keep_identity(const ht_cache *cache, const char *path, ht_error *error) {
    return ht_identity_keep(identity_of(cache, path), cache->folder, error);
}

static bool identify_all(ht_cache *cache, const GPtrArray *clips, const ht_progress *progress,
                         ht_error *error) {
    g_autoptr(GPtrArray) paths = g_ptr_array_new();
    g_autoptr(GList) known = g_hash_table_get_keys(cache->identities);
    for (const GList *path = known; path; path = path->next)
        if (!keep_identity(cache, path->data, error))
            return false;
    for (guint i = 0; i < clips->len; i++)
        list_inputs(cache, clips->pdata[i], paths);
    int threads = cache->settings->work.threads;
    for (guint done = 0; done < paths->len;) {
        guint end = MIN(done + (guint)threads * FILES_PER_THREAD_AND_STEP, paths->len);
        ht_progress_step(progress, "checking videos", done, paths->len);
        ht_parallel_for(end - done, threads, identify_one, &(batch){cache, paths->pdata + done});
        for (; done < end; done++)
            if (!keep_identity(cache, paths->pdata[done], error))
                return false;
    }
    return true;
}

static void look_for_one(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const batch *job = context;
    slot *place = g_hash_table_lookup(job->cache->slots, job->items[index]);
    place->key = key_of(job->cache, job->items[index]);
    g_autoptr(GBytes) packet = load(job->cache, job->items[index], &place->key);
    place->is_stored = packet != NULL;
    if (packet)
        return;
    place->failure_key = failure_key_of(job->cache, job->items[index], &place->key);
    place->held = load(job->cache, job->items[index], &place->failure_key);
}

static bool check_untouched(const ht_cache *cache, const ht_outcome *clip, ht_error *error) {
    ht_clip_inputs inputs = ht_clip_inputs_of(clip, cache->settings);
    for (size_t i = 0; i < G_N_ELEMENTS(inputs.paths); i++) {
        const char *path = inputs.paths[i];
        if (path && !ht_identity_holds(identity_of(cache, path), path))
            return ht_fail(error, "%s: changed while the run was going on; run again", path);
    }
    return true;
}

/* A file that could not be read through for its digest is known to be bad, and what can be had of
 * it counts. One that could be will be read better another time. */
static bool check_read(const ht_cache *cache, const ht_outcome *clip, GBytes *packet,
                       ht_error *error) {
    const ht_trial_reply *head = g_bytes_get_data(packet, NULL);
    const slot *place = g_hash_table_lookup(cache->slots, clip);
    return head->mishap != HT_MISHAP_READ || !*place->key.text ||
           ht_fail(error,
                   "%s: the disk failed while this video%s was read; check the drive or the "
                   "network, and run again",
                   clip->given->video_path, clip->example ? " or its example" : "");
}

static bool keep_packet(void *context, const ht_clip_task *task, GBytes *tracked, ht_error *error) {
    const ht_cache *cache = context;
    ht_error cause;
    bool is_sound = check_untouched(cache, task->clip, &cause) &&
                    check_read(cache, task->clip, tracked, &cause);
    g_autoptr(GBytes) packet = is_sound ? g_bytes_ref(tracked) : ht_packet_of_failure(&cause);
    size_t bytes = 0;
    const ht_trial_reply *head = g_bytes_get_data(packet, &bytes);
    const char *written = "";
    for (guint i = 0; i <= (task->twins ? task->twins->len : 0); i++) {
        slot *place = g_hash_table_lookup(cache->slots, i ? task->twins->pdata[i - 1] : task->clip);
        const char *name = head->whole ? place->key.text : place->failure_key.text;
        bool lasts = *name && head->was_tried && !head->mishap;
        place->is_stored = lasts && head->whole;
        if (!place->is_stored)
            place->held = g_bytes_ref(packet);
        if (lasts && !g_str_equal(name, written) &&
            !ht_store_put(cache->folder, written = name, head, bytes, error))
            return false;
    }
    return true;
}

bool ht_cache_fill(ht_cache *cache, const GPtrArray *clips, const ht_progress *progress,
                   ht_error *error) {
    g_autoptr(GPtrArray) used = g_ptr_array_new(), missing = g_ptr_array_new();
    for (guint i = 0; i < clips->len; i++)
        if (((const ht_outcome *)clips->pdata[i])->fate == HT_FATE_USED) {
            g_ptr_array_add(used, clips->pdata[i]);
            g_hash_table_insert(cache->slots, clips->pdata[i], g_new0(slot, 1));
        }
    if (!identify_all(cache, used, progress, error))
        return false;
    ht_parallel_for(used->len, cache->settings->work.threads, look_for_one,
                    &(batch){cache, used->pdata});
    guint reused = 0;
    for (guint i = 0; i < used->len; i++) {
        const slot *place = g_hash_table_lookup(cache->slots, used->pdata[i]);
        reused += place->is_stored;
        if (!place->is_stored && !place->held)
            g_ptr_array_add(missing, used->pdata[i]);
    }
    if (missing->len > 0 && reused > 0)
        ht_progress_note(progress, "%u of %u tracks are reused", reused, used->len);
    return ht_clips_dispatch(missing, cache->settings, progress, keep_packet, cache, error);
}

const char *ht_cache_failure(const ht_cache *cache, const ht_outcome *clip) {
    const slot *place = g_hash_table_lookup(cache->slots, clip);
    const ht_trial_reply *head = place && place->held ? g_bytes_get_data(place->held, NULL) : NULL;
    return head && !head->whole ? head->error.message : NULL;
}

GBytes *ht_cache_packet(const ht_cache *cache, const ht_outcome *clip, ht_error *error) {
    const slot *place = g_hash_table_lookup(cache->slots, clip);
    GBytes *packet = place->is_stored ? load(cache, clip, &place->key) : g_bytes_ref(place->held);
    if (!packet)
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s: a track was removed or damaged while the run was going on; run again",
                     cache->folder);
    return packet;
}

bool ht_cache_append_key(const ht_cache *cache, const ht_outcome *clip, GString *key) {
    const slot *place = g_hash_table_lookup(cache->slots, clip);
    const char *failure = ht_cache_failure(cache, clip);
    ht_key_append(key, place ? place->key.text : NULL);
    ht_key_append(key, failure);
    if (failure)
        g_string_append_printf(key, "%zu", g_bytes_get_size(place->held));
    return !place || place->is_stored || failure;
}

/* A line of the index: which view of which trial, and its key. */
typedef struct {
    ht_digest clip, key;
} index_line;

static ht_digest name_of(const ht_outcome *clip) {
    g_autoptr(GString) name = g_string_new(NULL);
    ht_key_append(name, clip->participant);
    ht_key_append(name, clip->trial);
    return ht_digest_of_text(g_string_append_c(name, (char)clip->given->view));
}

/* A trial that is excluded, or whose video is away, keeps the track that it had. */
static GArray *new_index(const ht_cache *cache, const GPtrArray *clips, GBytes *earlier) {
    size_t bytes = 0;
    const index_line *lines = earlier ? g_bytes_get_data(earlier, &bytes) : NULL;
    g_autoptr(GHashTable) had = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < bytes / sizeof *lines; i++)
        g_hash_table_insert(had, (void *)lines[i].clip.text, (void *)&lines[i].key);
    GArray *index = g_array_new(FALSE, FALSE, sizeof(index_line));
    for (guint i = 0; i < clips->len; i++) {
        const slot *place = g_hash_table_lookup(cache->slots, clips->pdata[i]);
        index_line line = {.clip = name_of(clips->pdata[i])};
        const ht_digest *key =
            place && place->is_stored ? &place->key : g_hash_table_lookup(had, line.clip.text);
        if (key) {
            line.key = *key;
            g_array_append_val(index, line);
        }
    }
    return index;
}

void ht_cache_prune(const ht_cache *cache, const GPtrArray *clips) {
    g_autoptr(GBytes) earlier = ht_store_get(cache->folder, INDEX_NAME);
    g_autoptr(GArray) index = new_index(cache, clips, earlier);
    g_autoptr(GHashTable) kept = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < index->len; i++)
        g_hash_table_add(kept, g_array_index(index, index_line, i).key.text);
    g_autoptr(GList) slots = g_hash_table_get_values(cache->slots);
    for (const GList *at = slots; at; at = at->next)
        if (((slot *)at->data)->held)
            g_hash_table_add(kept, ((slot *)at->data)->failure_key.text);
    g_autoptr(GList) identities = g_hash_table_get_values(cache->identities);
    for (const GList *at = identities; at; at = at->next)
        g_hash_table_add(kept, ((ht_identity *)at->data)->stamp.text);
    g_autoptr(GBytes) now = g_bytes_new_static(index->data, index->len * sizeof(index_line));
    ht_error only_time_is_lost;
    if (index->len > 0 && ((earlier && g_bytes_equal(earlier, now)) ||
                           ht_store_put(cache->folder, INDEX_NAME, index->data,
                                        g_bytes_get_size(now), &only_time_is_lost)))
        g_hash_table_add(kept, (void *)INDEX_NAME);
    ht_store_prune(cache->folder, kept);
}
