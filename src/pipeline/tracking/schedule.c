/* The trials of one video are tracked in the order of their frames, by one worker that keeps it
 * open. If that would leave cores idle, the video is dealt out in stretches, unless getting to a
 * stretch means decoding all before it; the cores then go to the one worker's decoder. */
#include "pipeline/tracking/schedule.h"

#include "pipeline/tracking/starts.h"
#include "pipeline/tracking/track_key.h"
#include "pipeline/tracking/workers.h"

#include <math.h>
#include <sys/stat.h>

static const size_t BUDGET_BYTES = (size_t)1 << 30, WORKER_BUDGET_BYTES = (size_t)384 << 20;

typedef struct {
    const GPtrArray *clips;
    const ht_settings *settings;
    GPtrArray *videos, *in_doubt;
} scheduling;

typedef struct {
    ht_clip_task task;
    int start_frame;
} clip;

typedef struct {
    GArray *clips;
    double file_bytes;
    size_t example; /* of its first clip: a number that only that one has, or 0 for none */
    int cores, stretches;
} video;

static void video_free(void *self) {
    g_array_unref(((video *)self)->clips);
    g_free(self);
}

static clip *clip_at(const video *film, size_t index) {
    return &g_array_index(film->clips, clip, index);
}

char *ht_video_key(const char *path, const ht_video_settings *settings) {
    GString *key = g_string_new(path);
    for (const ht_option *option = ht_video_options; option->name; option++) {
        g_autofree char *value = ht_option_format(option, settings);
        g_string_append_printf(key, "\n%s", value ? value : "");
    }
    return g_string_free(key, FALSE);
}

/* All else that a track depends on is the same throughout a study. */
static char *track_key(const char *video_key, const ht_outcome *outcome,
                       const ht_clip_settings *own) {
    GString *key = g_string_new(video_key);
    g_string_append_printf(key, "\n%d %p %p", outcome->way, (const void *)outcome->example,
                           (const void *)outcome->camera);
    ht_track_key_append_request(key, own);
    return g_string_free(key, FALSE);
}

static video *add_video(const scheduling *job, const ht_outcome *first) {
    const ht_outcome *example = first->example;
    struct stat status;
    video *film = g_new(video, 1);
    *film = (video){g_array_new(FALSE, FALSE, sizeof(clip)),
                    stat(first->given->video_path, &status) == 0 ? (double)status.st_size + 1 : 1,
                    example ? example->line * HT_MAX_CAMERAS + (size_t)example->given->view : 0,
                    .stretches = 1};
    g_ptr_array_add(job->videos, film);
    return film;
}

static void add_twin(ht_clip_task *task, ht_outcome *twin) {
    if (!task->twins)
        task->twins = g_ptr_array_new();
    g_ptr_array_add(task->twins, twin);
}

static void group_by_video(const scheduling *job) {
    g_autoptr(GHashTable) videos = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < job->clips->len; i++) {
        ht_outcome *outcome = job->clips->pdata[i];
        if (outcome->fate != HT_FATE_USED)
            continue;
        ht_clip_settings own = ht_clip_settings_of(outcome, job->settings);
        g_autofree char *key = ht_video_key(outcome->given->video_path, &own.video);
        g_autofree char *track = track_key(key, outcome, &own);
        video *film = g_hash_table_lookup(videos, key);
        if (!film)
            g_hash_table_insert(videos, g_strdup(key), film = add_video(job, outcome));
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, track));
        if (place) {
            add_twin(&clip_at(film, place - 1)->task, outcome);
            continue;
        }
        clip added = {{.clip = outcome}, own.request.start_frame};
        g_array_append_val(film->clips, added);
        g_hash_table_insert(places, g_strdup(track), GSIZE_TO_POINTER(film->clips->len));
    }
}

static int compare_earliest_first(const void *first, const void *second) {
    const clip *a = first, *b = second;
    return (a->start_frame > b->start_frame) - (a->start_frame < b->start_frame);
}

/* The longest videos go first, so that no worker is left with one at the end. They are judged by
 * their size, since only a worker may open them. Those of one example stay together, so that few
 * workers have to learn it. */
static int compare_longest_first(const void *first, const void *second) {
    const video *a = *(const video *const *)first, *b = *(const video *const *)second;
    if (a->example != b->example)
        return a->example < b->example ? -1 : 1;
    return (a->file_bytes < b->file_bytes) - (a->file_bytes > b->file_bytes);
}

static void ask_seek_cost(void *context, size_t index, G_GNUC_UNUSED const ht_progress *progress,
                          GByteArray *reply) {
    const scheduling *job = context;
    const video *film = job->in_doubt->pdata[index];
    const ht_outcome *first = clip_at(film, 0)->task.clip;
    ht_clip_settings own = ht_clip_settings_of(first, job->settings);
    ht_error its_trials_tell;
    g_autoptr(ht_frame_source) source =
        ht_video_open(first->given->video_path, &own.video, 1, &its_trials_tell);
    int64_t last_start = clip_at(film, film->clips->len - 1)->start_frame;
    guint8 is_cheap = source && source->info.longest_seek * 4 * film->stretches < last_start;
    g_byte_array_append(reply, &is_cheap, 1);
}

static bool take_verdict(void *context, size_t index, const GByteArray *reply,
                         G_GNUC_UNUSED const char *death, G_GNUC_UNUSED ht_error *error) {
    video *film = ((const scheduling *)context)->in_doubt->pdata[index];
    if (!reply || !reply->data[0])
        film->stretches = 1;
    return true;
}

static bool share_cores(scheduling *job, ht_error *error) {
    int threads = job->settings->work.threads, count = (int)job->videos->len;
    double all_bytes = 0;
    for (int i = 0; i < count; i++)
        all_bytes += ((video *)job->videos->pdata[i])->file_bytes;
    for (int i = 0; i < count; i++) {
        video *film = job->videos->pdata[i];
        film->cores = film->clips->len == 1
                          ? (threads + count - 1) / count
                          : MAX((int)lround(threads * film->file_bytes / all_bytes), 1);
        film->stretches = MIN(film->cores, (int)film->clips->len);
        /* The hand network takes far longer than any decoding that is repeated for it. */
        if (film->stretches > 1 && clip_at(film, 0)->task.clip->way != HT_START_HAND)
            g_ptr_array_add(job->in_doubt, film);
    }
    ht_tasks tasks = {job->in_doubt->len,
                      MIN(threads, (int)job->in_doubt->len),
                      job,
                      .work = ask_seek_cost,
                      .finish = take_verdict,
                      .patience_seconds = job->settings->patience_seconds};
    return tasks.count == 0 || ht_workers_run(&tasks, error);
}

static void append_tasks(const video *film, size_t budget_bytes, GArray *tasks) {
    size_t count = film->clips->len, stretches = (size_t)film->stretches;
    for (size_t i = 0; i < count; i++) {
        ht_clip_task task = clip_at(film, i)->task;
        task.follows = i > 0 && i * stretches / count == (i - 1) * stretches / count;
        task.threads = (film->cores + film->stretches - 1) / film->stretches;
        task.budget_bytes = count > 1 ? budget_bytes : 0;
        task.next_start = INT64_MAX;
        if (task.follows)
            g_array_index(tasks, ht_clip_task, tasks->len - 1).next_start =
                clip_at(film, i)->start_frame;
        g_array_append_val(tasks, task);
    }
}

static void clear_task(void *task) {
    g_clear_pointer(&((ht_clip_task *)task)->twins, g_ptr_array_unref);
}

GArray *ht_schedule_clips(const GPtrArray *clips, const ht_settings *settings, ht_error *error) {
    g_autoptr(GPtrArray) videos = g_ptr_array_new_with_free_func(video_free);
    g_autoptr(GPtrArray) in_doubt = g_ptr_array_new();
    scheduling job = {clips, settings, videos, in_doubt};
    group_by_video(&job);
    g_ptr_array_sort(videos, compare_longest_first);
    for (guint i = 0; i < videos->len; i++)
        g_array_sort(((video *)videos->pdata[i])->clips, compare_earliest_first);
    bool is_shared_out = share_cores(&job, error);
    int stretches = 0;
    for (guint i = 0; i < videos->len; i++)
        stretches += ((video *)videos->pdata[i])->stretches;
    size_t workers = (size_t)CLAMP(stretches, 1, settings->work.threads);
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(ht_clip_task));
    g_array_set_clear_func(tasks, clear_task);
    for (guint i = 0; i < videos->len; i++)
        append_tasks(videos->pdata[i], MIN(BUDGET_BYTES / workers, WORKER_BUDGET_BYTES), tasks);
    return is_shared_out ? g_steal_pointer(&tasks) : NULL;
}
