/* An example's look is learned anew by each worker that needs it, from the example's clip alone. So
 * no trial waits for another, and the order of work changes nothing. */
#include "pipeline/trial.h"

#include "pipeline/snapshot.h"
#include "pipeline/starts.h"

#include <stdalign.h>

static const char OTHER_WAYS[] =
    "give point_x and point_y in trials.csv for one trial of each participant, and the others are "
    "found by appearance; or, if the camera is fixed, use --start motion";

static void learn_example(ht_trial_tracker *self, const ht_outcome *example) {
    size_t index = ht_outcome_index(self->outcomes, example);
    ht_clip_settings clip =
        ht_trial_clip_settings(self->study, self->outcomes, index, self->settings);
    g_clear_pointer(&self->likeness, ht_likeness_free);
    self->example = example;
    g_autoptr(ht_frame_source) source = ht_video_open(
        self->study->trials[index].video_path, &clip.video, self->threads, &self->example_error);
    if (source)
        self->likeness =
            ht_likeness_learn(source, &clip.request, &clip.tracker, &self->example_error);
}

static bool fail_unlike(const ht_trial_tracker *self, const ht_frame_source *source,
                        ht_error *error) {
    ht_error cause = *error;
    return ht_fail(error,
                   "%s: cannot be started by the appearance of trial %s: %s; give this trial its "
                   "own point in trials.csv",
                   source->name, self->example->trial, cause.message);
}

static bool track_by_appearance(const ht_trial_tracker *self, ht_frame_source *source,
                                ht_clip_settings *clip, const ht_progress *progress, GArray *rows,
                                ht_error *error) {
    if (!self->likeness)
        return ht_fail(error, "%s: has no point, and that of trial %s cannot be used: %s",
                       source->name, self->example->trial, self->example_error.message);
    if (!ht_likeness_find(self->likeness, source, &clip->request, error))
        return fail_unlike(self, source, error);
    if (!source->seek(source, 0, error) || !ht_clip_track(source, clip, progress, rows, error))
        return false;
    if (ht_likeness_check_track(self->likeness, rows, error))
        return true;
    g_array_set_size(rows, 0);
    return fail_unlike(self, source, error);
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

void ht_trial_track(ht_trial_tracker *tracker, size_t index, const ht_progress *progress,
                    GByteArray *reply) {
    const ht_outcome *outcome = HT_OUTCOME(tracker->outcomes, index);
    if (outcome->example && outcome->example != tracker->example)
        learn_example(tracker, outcome->example);
    ht_clip_settings clip =
        ht_trial_clip_settings(tracker->study, tracker->outcomes, index, tracker->settings);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    ht_trial_reply head = {0};
    g_autoptr(ht_frame_source) source = ht_video_open(tracker->study->trials[index].video_path,
                                                      &clip.video, tracker->threads, &head.error);
    if (source) {
        head.frames_per_second = source->info.frames_per_second;
        g_strlcpy(head.clock, source->info.clock, sizeof head.clock);
        head.whole = outcome->example
                         ? track_by_appearance(tracker, source, &clip, progress, rows, &head.error)
                         : ht_clip_track(source, &clip, progress, rows, &head.error);
    }
    if (!head.whole && outcome->way == HT_START_HAND)
        ht_clip_advise(&head.error, OTHER_WAYS);
    ht_tracked track = ht_tracked_of(&clip, rows->data, rows->len);
    g_autofree ht_start_record *start = ht_snapshot_take(
        outcome->track_name ? source : NULL, &track,
        ht_points_find(&track.points, tracker->settings->analysed), clip.request.point_frame);
    append_reply(reply, &head, start, rows);
}
