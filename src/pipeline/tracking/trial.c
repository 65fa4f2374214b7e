/* An example's look is learned anew by each worker that needs it, from the example's clip alone. So
 * no trial waits for another, and the order of work changes nothing. */
#include "pipeline/tracking/trial.h"

#include "pipeline/clips/snapshot.h"
#include "pipeline/tracking/starts.h"

#include <stdalign.h>

static const char OTHER_WAYS[] =
    "give point_x and point_y in trials.csv for one trial of each participant, and the others are "
    "found by appearance; or, if the camera is fixed, use --start motion";

/* Rows in any order may take turns among a few examples. */
enum {
    MOST_LESSONS = 16
};

typedef struct {
    const ht_outcome *example;
    ht_likeness *likeness;
    ht_error error; /* why there is no likeness */
} lesson;

static void lesson_free(void *self) {
    ht_likeness_free(((lesson *)self)->likeness);
    g_free(self);
}

static void close_video(ht_open_video *video) {
    g_clear_pointer(&video->footage, ht_footage_free);
    g_clear_pointer(&video->key, g_free);
}

static int64_t given_frame(const ht_clip_settings *clip) {
    return MAX(clip->request.start_frame, clip->request.point_frame);
}

static void learn(const ht_trial_tracker *self, const ht_clip_task *task, lesson *learned) {
    ht_clip_settings clip = ht_clip_settings_of(learned->example, self->settings);
    const char *path = learned->example->given->video_path;
    g_autofree char *key = ht_video_key(path, &clip.video);
    bool is_open = self->video.footage && g_str_equal(key, self->video.key);
    g_autoptr(ht_frame_source) own =
        is_open ? NULL : ht_video_open(path, &clip.video, task->threads, &learned->error);
    ht_frame_source *source =
        is_open ? ht_footage_lend(self->video.footage, clip.request.start_frame, given_frame(&clip))
                : own;
    if (source)
        learned->likeness =
            ht_likeness_learn(source, &clip.request, &clip.tracker, &learned->error);
    else
        ht_mishap_note(HT_MISHAP_LACK);
}

static const lesson *lesson_for(ht_trial_tracker *self, const ht_clip_task *task) {
    const ht_outcome *example = task->clip->example;
    if (!self->lessons)
        self->lessons = g_hash_table_new_full(NULL, NULL, NULL, lesson_free);
    lesson *learned = g_hash_table_lookup(self->lessons, example);
    if (learned)
        return learned;
    if (!task->follows || g_hash_table_size(self->lessons) == MOST_LESSONS)
        g_hash_table_remove_all(self->lessons);
    learned = g_new0(lesson, 1);
    learned->example = example;
    learn(self, task, learned);
    g_hash_table_insert(self->lessons, (void *)example, learned);
    return learned;
}

static bool fail_unlike(const lesson *learned, const ht_frame_source *source, ht_error *error) {
    ht_error cause = *error;
    return ht_fail(error,
                   "%s: cannot be started by the appearance of trial %s: %s; give this trial its "
                   "own point in trials.csv",
                   source->name, learned->example->trial, cause.message);
}

static bool track_by_appearance(const lesson *learned, ht_frame_source *source,
                                ht_clip_settings *clip, const ht_progress *progress, GArray *rows,
                                ht_error *error) {
    if (!learned->likeness)
        return ht_fail(error, "%s: has no point, and that of trial %s cannot be used: %s",
                       source->name, learned->example->trial, learned->error.message);
    if (!ht_likeness_find(learned->likeness, source, &clip->request, error))
        return fail_unlike(learned, source, error);
    if (!source->seek(source, 0, error) || !ht_clip_track(source, clip, progress, rows, error))
        return false;
    if (ht_likeness_check_track(learned->likeness, rows, error))
        return true;
    g_array_set_size(rows, 0);
    return fail_unlike(learned, source, error);
}

bool ht_camera_suits(const ht_camera *camera, const ht_frame_source *source, ht_error *error) {
    if (!camera || ht_camera_check_picture(camera, source->info.width, source->info.height, error))
        return true;
    ht_error_prefix(error, "%s", source->name);
    return false;
}

static bool open_video(ht_trial_tracker *self, const ht_clip_task *task,
                       const ht_clip_settings *clip, ht_error *error) {
    const char *path = task->clip->given->video_path;
    if (!self->video.footage) {
        self->video.footage =
            ht_footage_open(path, &clip->video, task->threads, task->budget_bytes, error);
        self->video.key = ht_video_key(path, &clip->video);
    }
    return self->video.footage != NULL;
}

/* A point that is given in the start frame is followed in one pass. All other starts go back. */
static ht_frame_source *lend_video(const ht_trial_tracker *self, const ht_clip_task *task,
                                   const ht_clip_settings *clip) {
    int64_t start = clip->request.start_frame;
    bool goes_back = task->clip->way != HT_START_GIVEN || given_frame(clip) > start;
    return ht_footage_lend(self->video.footage, goes_back ? start : task->next_start,
                           given_frame(clip));
}

static void append_reply(GByteArray *reply, ht_trial_reply *head, const ht_start_record *start,
                         const GArray *rows) {
    size_t bytes = start ? sizeof *start + start->picture_bytes : 0, unit = alignof(ht_track_row);
    head->start_bytes = (bytes + unit - 1) / unit * unit;
    g_byte_array_append(reply, (const guint8 *)head, sizeof *head);
    if (start)
        g_byte_array_append(reply, (const guint8 *)start, bytes);
    g_byte_array_set_size(reply, sizeof *head + head->start_bytes);
    if (rows->len > 0)
        g_byte_array_append(reply, (const guint8 *)rows->data, rows->len * sizeof(ht_track_row));
}

void ht_trial_settle_way(ht_outcome *clip, const ht_trial_reply *reply) {
    if (reply->way == HT_START_APPEARANCE)
        clip->way = HT_START_APPEARANCE;
    if (clip->way != HT_START_APPEARANCE)
        clip->example = NULL;
}

static bool track_by_example(ht_trial_tracker *self, const ht_clip_task *task,
                             ht_clip_settings *clip, const ht_progress *progress, GArray *rows,
                             ht_trial_reply *head) {
    ht_outcome seeker = *task->clip;
    seeker.way = head->way = HT_START_APPEARANCE;
    *clip = ht_clip_settings_of(&seeker, self->settings);
    g_array_set_size(rows, 0);
    const lesson *learned = lesson_for(self, task);
    return track_by_appearance(learned, lend_video(self, task, clip), clip, progress, rows,
                               &head->error);
}

static bool start_and_track(ht_trial_tracker *self, const ht_clip_task *task,
                            ht_frame_source *source, ht_clip_settings *clip,
                            const ht_progress *progress, GArray *rows, ht_trial_reply *head) {
    if (head->way != HT_START_APPEARANCE) {
        if (ht_clip_track(source, clip, progress, rows, &head->error))
            return true;
        if (!task->clip->example || !ht_clip_saw_no_hand(&head->error))
            return false;
    }
    return track_by_example(self, task, clip, progress, rows, head);
}

void ht_trial_track(ht_trial_tracker *tracker, const ht_clip_task *task,
                    const ht_progress *progress, GByteArray *reply) {
    const ht_outcome *outcome = task->clip;
    ht_clip_settings clip = ht_clip_settings_of(outcome, tracker->settings);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    ht_trial_reply head = {.way = outcome->way};
    ht_frame_source *source = NULL;
    if (!tracker->video.footage)
        ht_mishap_take(); /* what went before is not this clip's */
    if (open_video(tracker, task, &clip, &head.error)) {
        source = lend_video(tracker, task, &clip);
        head.frames_per_second = source->info.frames_per_second;
        head.declared_frames = source->info.declared_frames;
        head.by_fields = source->info.by_fields;
        head.width = source->info.width;
        head.height = source->info.height;
        g_strlcpy(head.clock, source->info.clock, sizeof head.clock);
        head.was_tried = ht_camera_suits(outcome->camera, source, &head.error);
        head.whole =
            head.was_tried && start_and_track(tracker, task, source, &clip, progress, rows, &head);
    }
    if (!head.whole && head.way == HT_START_HAND)
        ht_clip_advise(&head.error, OTHER_WAYS);
    ht_tracked track = ht_tracked_of(&clip, rows->data, rows->len);
    g_autofree ht_start_record *start = ht_snapshot_take(
        outcome->track_name ? source : NULL, &track,
        ht_points_find(&track.points, tracker->settings->analysed), clip.request.point_frame);
    head.point_frame = clip.request.point_frame;
    head.mishap = ht_mishap_take();
    append_reply(reply, &head, start, rows);
    if (head.mishap)
        g_clear_pointer(&tracker->lessons, g_hash_table_unref);
    if (!source || head.mishap || task->next_start == INT64_MAX)
        close_video(&tracker->video);
}
