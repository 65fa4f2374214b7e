/* Every check here is one that a run makes. A worker's reply is the video's clock, and then its
 * findings, each followed by its message. */
#include "pipeline/measuring/inspect.h"

#include "datasets/edit_checks.h"
#include "filters/gaps.h"
#include "pipeline/clips/clip_edits.h"
#include "pipeline/measuring/movements.h"
#include "pipeline/tracking/schedule.h"
#include "pipeline/tracking/starts.h"
#include "pipeline/tracking/trial.h"
#include "pipeline/tracking/workers.h"

#include <string.h>

typedef struct {
    const ht_settings *settings;
    GPtrArray *videos; /* each a GPtrArray of its clips */
} inspection;

typedef struct {
    char clock[128]; /* empty if the video does not open */
    double frames_per_second;
} reply_head;

typedef struct {
    guint clip;
    ht_gravity gravity;
} finding;

typedef struct {
    GByteArray *reply;
    guint clip;
} reporter;

static void report(const reporter *to, ht_gravity gravity, const char *message) {
    finding found = {to->clip, gravity};
    g_byte_array_append(to->reply, (const guint8 *)&found, sizeof found);
    g_byte_array_append(to->reply, (const guint8 *)message, strlen(message) + 1);
}

static void report_note(void *to, const char *message) {
    report(to, HT_WORTH_KNOWING, message);
}

/* `seconds` are those of the first and the last sample. */
static bool check_times(const ht_trial *trial, const ht_settings *settings, const double seconds[2],
                        double step_seconds, ht_error *error) {
    if (trial->view > 0)
        return true;
    ht_trial_events events = ht_events_of(trial);
    if (!ht_segment_check_stimulus(&events, seconds[0], seconds[1], error))
        return false;
    return g_str_equal(settings->segmenting.segment, "none") ||
           ht_segment_check_times(
               events.onset_seconds, events.offset_seconds, seconds[0], seconds[1],
               ht_gaps_longest_bridged(settings->smoothing.max_gap_ms / 1000, step_seconds), error);
}

static bool check_span(const ht_outcome *clip, const ht_settings *settings,
                       const ht_track_request *request, const ht_frame_source *source,
                       ht_error *error) {
    double seconds[2];
    int64_t last = ht_request_last_frame(request);
    return source->time_of(source, request->start_frame, &seconds[0], error) &&
           source->time_of(source, last, &seconds[1], error) &&
           check_times(clip->given, settings, seconds, 1 / source->info.frames_per_second, error);
}

static void inspect_clip(const ht_outcome *clip, const ht_settings *settings,
                         ht_frame_source *source, reporter *to) {
    ht_clip_settings own = ht_clip_settings_of(clip, settings);
    ht_progress notes = {.note = report_note, .context = to};
    ht_error error;
    ht_video_tell_remark(source, &notes);
    if (!ht_camera_suits(clip->camera, source, &error))
        report(to, HT_COSTS_TRIAL, error.message);
    if (!ht_track_check_frames(source, &own.request, &notes, &error) ||
        !check_span(clip, settings, &own.request, source, &error))
        report(to, HT_COSTS_TRIAL, error.message);
    if (!ht_clip_check_edits(&own, &source->info, &error) ||
        !ht_edits_check_clock(clip->given->edits, source->info.frames_per_second,
                              source->info.by_fields, &error))
        report(to, HT_COSTS_TRIAL, error.message);
    for (int point = 0; !clip->example && point < own.request.point_count; point++)
        if (!ht_track_check_point(source, own.request.points[point], &error))
            report(to, HT_COSTS_TRIAL, error.message);
}

static void inspect_video(void *context, size_t index, G_GNUC_UNUSED const ht_progress *progress,
                          GByteArray *reply) {
    const inspection *job = context;
    const GPtrArray *clips = job->videos->pdata[index];
    const ht_outcome *first = clips->pdata[0];
    ht_clip_settings own = ht_clip_settings_of(first, job->settings);
    ht_error error;
    g_autoptr(ht_frame_source) source =
        ht_video_open(first->given->video_path, &own.video, 1, &error);
    reply_head head = {.frames_per_second = source ? source->info.frames_per_second : 0};
    g_strlcpy(head.clock, source ? source->info.clock : "", sizeof head.clock);
    g_byte_array_append(reply, (const guint8 *)&head, sizeof head);
    for (reporter to = {reply, 0}; to.clip < clips->len; to.clip++)
        if (source)
            inspect_clip(clips->pdata[to.clip], job->settings, source, &to);
        else
            report(&to, HT_COSTS_TRIAL, error.message);
}

static void take_finding(const ht_settings *settings, ht_outcome *clip, ht_gravity gravity,
                         const char *message) {
    ht_problems_add(settings->problems, gravity, clip->line, clip->given->video_path, message);
    if (gravity == HT_COSTS_TRIAL)
        ht_outcome_drop(clip, HT_FATE_FAILED, "%s", message);
}

static bool take_reply(void *context, size_t index, const GByteArray *reply, const char *death,
                       G_GNUC_UNUSED ht_error *error) {
    const inspection *job = context;
    const GPtrArray *clips = job->videos->pdata[index];
    const reply_head *head = reply ? (const reply_head *)reply->data : NULL;
    for (guint i = 0; i < clips->len; i++) {
        ht_outcome *clip = clips->pdata[i];
        if (!head) {
            g_autofree char *message = g_strdup_printf(
                "%s: the process that was opening it died (%s); convert the video with ffmpeg, or "
                "exclude the trial",
                clip->given->video_path, death);
            take_finding(job->settings, clip, HT_COSTS_TRIAL, message);
        } else if (*head->clock) {
            clip->clock = g_intern_string(head->clock);
            clip->frames_per_second = head->frames_per_second;
        }
    }
    for (size_t at = sizeof *head; reply && at < reply->len;) {
        finding found;
        memcpy(&found, reply->data + at, sizeof found);
        const char *message = (const char *)reply->data + at + sizeof found;
        take_finding(job->settings, clips->pdata[found.clip], found.gravity, message);
        at += sizeof found + strlen(message) + 1;
    }
    return true;
}

/* Also of the trials that the plan has failed, since their videos may have faults besides. */
static GPtrArray *group_by_video(const GArray *outcomes, const ht_settings *settings) {
    GPtrArray *videos = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) clips = ht_outcomes_clips(outcomes);
    for (guint i = 0; i < clips->len; i++) {
        ht_outcome *clip = clips->pdata[i];
        if (clip->fate == HT_FATE_EXCLUDED || !clip->given->video_path)
            continue;
        ht_clip_settings own = ht_clip_settings_of(clip, settings);
        g_autofree char *key = ht_video_key(clip->given->video_path, &own.video);
        GPtrArray *video = g_hash_table_lookup(by_key, key);
        if (!video) {
            g_ptr_array_add(videos, video = g_ptr_array_new());
            g_hash_table_insert(by_key, g_steal_pointer(&key), video);
        }
        g_ptr_array_add(video, clip);
    }
    return videos;
}

bool ht_inspect_videos(GArray *outcomes, const ht_settings *settings, const ht_progress *progress,
                       ht_error *error) {
    g_autoptr(GPtrArray) videos = group_by_video(outcomes, settings);
    inspection job = {settings, videos};
    ht_tasks tasks = {.count = videos->len,
                      .workers = (int)MIN((guint)settings->work.threads, videos->len),
                      .context = &job,
                      .stage = "opening videos",
                      .progress = progress,
                      .work = inspect_video,
                      .finish = take_reply,
                      .patience_seconds = settings->patience_seconds};
    return videos->len == 0 || ht_workers_run(&tasks, error);
}

void ht_inspect_samples(const ht_study *study, GArray *outcomes, const ht_settings *settings) {
    for (guint row = 0; row < outcomes->len; row++) {
        ht_outcome *trial = HT_OUTCOME(outcomes, row);
        const ht_series *series =
            trial->fate == HT_FATE_USED ? study->recordings[row]->series : NULL;
        if (!series || series->count < 2)
            continue;
        const double seconds[] = {series->time_seconds[0], series->time_seconds[series->count - 1]};
        double step_seconds = (seconds[1] - seconds[0]) / (double)(series->count - 1);
        ht_error error;
        if (!ht_samples_check_rate(series, &error) ||
            !check_times(trial->given, settings, seconds, step_seconds, &error))
            take_finding(settings, trial, HT_COSTS_TRIAL, error.message);
    }
}
