/* A packet is a worker's reply, then its notes, then the number of their bytes. */
#include "pipeline/tracking/dispatch.h"

#include "pipeline/tracking/starts.h"
#include "pipeline/tracking/workers.h"

#include <string.h>

/* Stands in a note for the video's name. */
static const char VIDEO_MARK[] = "\x01";

typedef struct {
    GArray *tasks;      /* ht_clip_task, in the order of tracking */
    GByteArray **notes; /* for each task that is under way and has any */
    ht_packet_taker *take;
    void *context;
    ht_trial_tracker tracker;
} dispatching;

static const ht_clip_task *task_at(const dispatching *job, size_t task) {
    return &g_array_index(job->tasks, ht_clip_task, task);
}

static bool follows(void *context, size_t task) {
    return task_at(context, task)->follows;
}

static void track_clip(void *context, size_t task, const ht_progress *progress, GByteArray *reply) {
    dispatching *job = context;
    ht_trial_track(&job->tracker, task_at(job, task), progress, reply);
}

static void keep_note(void *context, size_t index, const char *message) {
    dispatching *job = context;
    g_autofree char *name = g_utf8_make_valid(task_at(job, index)->clip->given->video_path, -1);
    g_autofree char *note = g_str_has_prefix(message, name) && message[strlen(name)] == ':'
                                ? g_strconcat(VIDEO_MARK, message + strlen(name), NULL)
                                : g_strdup(message);
    if (!job->notes[index])
        job->notes[index] = g_byte_array_new();
    g_byte_array_append(job->notes[index], (const guint8 *)note, strlen(note) + 1);
}

static GBytes *pack(const void *reply, size_t reply_bytes, const GByteArray *notes) {
    size_t note_bytes = notes ? notes->len : 0;
    GByteArray *packet = g_byte_array_sized_new(reply_bytes + note_bytes + sizeof note_bytes);
    g_byte_array_append(packet, reply, reply_bytes);
    if (notes)
        g_byte_array_append(packet, notes->data, notes->len);
    g_byte_array_append(packet, (const guint8 *)&note_bytes, sizeof note_bytes);
    return g_byte_array_free_to_bytes(packet);
}

GBytes *ht_packet_of_failure(const ht_error *cause) {
    ht_trial_reply head = {.error = *cause};
    return pack(&head, sizeof head, NULL);
}

static GBytes *packet_of_death(const ht_outcome *clip, const char *death) {
    ht_error cause;
    ht_error_set(&cause, HT_ERROR_INPUT,
                 "%s: the process that was reading it%s died (%s); convert the video with ffmpeg, "
                 "or exclude the trial",
                 clip->given->video_path, clip->example ? " or its example" : "", death);
    return ht_packet_of_failure(&cause);
}

static bool finish_task(void *context, size_t index, const GByteArray *reply, const char *death,
                        ht_error *error) {
    const dispatching *job = context;
    const ht_clip_task *task = task_at(job, index);
    g_autoptr(GByteArray) notes = g_steal_pointer(&job->notes[index]);
    g_autoptr(GBytes) packet =
        reply ? pack(reply->data, reply->len, notes) : packet_of_death(task->clip, death);
    return job->take(job->context, task, packet, error);
}

bool ht_clips_dispatch(const GPtrArray *clips, const ht_settings *settings,
                       const ht_progress *progress, ht_packet_taker *take, void *context,
                       ht_error *error) {
    g_autoptr(GArray) order = ht_schedule_clips(clips, settings, error);
    if (!order || order->len == 0)
        return order != NULL;
    g_autofree GByteArray **notes = g_new0(GByteArray *, order->len);
    dispatching job = {order, notes, take, context, {.settings = settings}};
    int workers = (int)MIN((guint)settings->work.threads, order->len);
    ht_tasks tasks = {order->len, workers,   &job,        "tracking", progress,
                      track_clip, keep_note, finish_task, follows,    settings->patience_seconds};
    bool is_done = ht_workers_run(&tasks, error);
    for (guint i = 0; i < order->len; i++)
        g_clear_pointer(&notes[i], g_byte_array_unref);
    return is_done;
}

ht_unpacked ht_packet_open(GBytes *packet, const ht_outcome *clip, const ht_settings *settings) {
    size_t bytes = 0, note_bytes = 0;
    const ht_trial_reply *head = g_bytes_get_data(packet, &bytes);
    const char *notes_end = (const char *)head + bytes - sizeof note_bytes;
    memcpy(&note_bytes, notes_end, sizeof note_bytes);
    const char *rows = (const char *)(head + 1) + head->start_bytes,
               *notes = notes_end - note_bytes;
    ht_outcome started = *clip;
    ht_trial_settle_way(&started, head);
    ht_clip_settings own = ht_clip_settings_of(&started, settings);
    return (ht_unpacked){head, head->start_bytes ? (const ht_start_record *)(head + 1) : NULL,
                         ht_tracked_of(&own, rows, (size_t)(notes - rows) / sizeof(ht_track_row)),
                         notes, notes_end};
}

void ht_packet_remark(const ht_unpacked *packet, ht_outcome *clip) {
    for (const char *note = packet->notes; note < packet->notes_end; note += strlen(note) + 1) {
        bool is_marked = *note == *VIDEO_MARK;
        g_autofree char *name = g_utf8_make_valid(is_marked ? clip->given->video_path : "", -1);
        ht_outcome_remark(clip, "%s%s", name, note + is_marked);
    }
}
