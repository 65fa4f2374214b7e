#include "pipeline/measuring/retrack.h"

#include "pipeline/clips/joints.h"
#include "pipeline/measuring/plan.h"
#include "pipeline/tracking/cache.h"
#include "pipeline/tracking/dispatch.h"
#include "pipeline/tracking/starts.h"
#include "pipeline/tracking/trial.h"

#include <string.h>

static ht_trial *find_trial(const ht_study *study, const char *participant, const char *name,
                            ht_error *error) {
    for (ht_trial *trial = study->trials; trial < study->trials + study->table->rows; trial++)
        if (g_str_equal(trial->participant, participant) && g_str_equal(trial->trial, name))
            return trial;
    ht_error_set(error, HT_ERROR_INPUT, "%s: has no participant '%s' with a trial '%s'; check both",
                 study->table->header->path, participant, name);
    return NULL;
}

static ht_outcome *find_view(const ht_outcome *trial, int view, ht_error *error) {
    if (trial->fate == HT_FATE_FAILED) {
        ht_error_set(error, HT_ERROR_INPUT, "%s", trial->reason);
        return NULL;
    }
    for (int i = 0; i < ht_view_count(trial); i++)
        if (ht_view_at(trial, i)->given->view == view)
            return ht_view_at(trial, i);
    ht_error_set(error, HT_ERROR_INPUT,
                 "trial %s has no view %d; further views need a video and a calibration",
                 trial->trial, view + 1);
    return NULL;
}

static ht_retracked *copy_of(const ht_tracked *track, bool is_whole, const ht_settings *settings) {
    size_t bytes = track->frames * (size_t)track->points.count * sizeof(ht_track_row);
    if (bytes == 0)
        return NULL;
    ht_retracked *result = g_malloc(sizeof *result + bytes);
    memcpy(result->rows, track->rows, bytes);
    result->track = (ht_tracked){track->points, result->rows, track->frames};
    result->analysed = ht_points_find(&track->points, settings->analysed);
    result->is_whole = is_whole;
    return result;
}

static ht_retracked *read_kept(const char *out_folder, ht_outcome *clip,
                               const ht_settings *settings, const ht_progress *progress) {
    g_autoptr(ht_cache) cache = ht_cache_new(out_folder, settings);
    g_autoptr(GBytes) packet = ht_cache_find(cache, clip);
    if (!packet)
        return NULL;
    ht_unpacked kept = ht_packet_open(packet, clip, settings);
    g_clear_pointer(&clip->remarks, g_free);
    ht_packet_remark(&kept, clip);
    if (clip->remarks)
        ht_progress_note(progress, "%s", clip->remarks);
    return copy_of(&kept.track, true, settings);
}

static ht_retracked *track_now(ht_outcome *clip, const ht_settings *settings,
                               const ht_progress *progress, ht_error *error) {
    ht_trial_tracker tracker = {.settings = settings};
    ht_clip_task task = {clip, .threads = settings->work.threads, .next_start = INT64_MAX};
    g_autoptr(GByteArray) reply = g_byte_array_new();
    ht_trial_track(&tracker, &task, progress, reply);
    g_clear_pointer(&tracker.lessons, g_hash_table_unref);
    const ht_trial_reply *head = (const ht_trial_reply *)reply->data;
    size_t before_rows = sizeof *head + head->start_bytes;
    if (!head->whole)
        *error = head->error;
    ht_trial_settle_way(clip, head);
    ht_clip_settings own = ht_clip_settings_of(clip, settings);
    ht_tracked track = ht_tracked_of(&own, reply->data + before_rows,
                                     (reply->len - before_rows) / sizeof(ht_track_row));
    return copy_of(&track, head->whole, settings);
}

ht_retracked *ht_retrack(const char *study_path, const char *out_folder,
                         const ht_settings *settings, const char *participant, const char *trial,
                         int view, const ht_progress *progress, ht_error *error) {
    g_autoptr(ht_study) study =
        ht_study_read(study_path, ht_joints_foremost(settings->joint), NULL, error);
    ht_trial *given = study ? find_trial(study, participant, trial, error) : NULL;
    if (!given)
        return NULL;
    if (study->samples) {
        ht_error_set(error, HT_ERROR_INPUT, "%s: holds positions, so nothing is tracked",
                     study->files->samples);
        return NULL;
    }
    given->excluded = NULL;
    ht_settings planned = *settings;
    g_autoptr(GArray) outcomes = ht_study_plan(study, &planned, NULL, error);
    ht_outcome *clip =
        outcomes ? find_view(HT_OUTCOME(outcomes, given - study->trials), view, error) : NULL;
    if (!clip)
        return NULL;
    ht_retracked *kept = out_folder ? read_kept(out_folder, clip, &planned, progress) : NULL;
    return kept ? kept : track_now(clip, &planned, progress, error);
}
