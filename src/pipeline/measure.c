/* Samples are measured on threads. Videos are tracked by worker processes, and each track is
 * written, measured and let go as it comes back, so that memory does not grow with their number.
 * Only for --window auto do the tracks wait until all are there. */
#include "pipeline/measure.h"

#include "core/file.h"
#include "core/parallel.h"
#include "datasets/writer.h"
#include "filters/window.h"
#include "pipeline/movements.h"
#include "pipeline/snapshot.h"
#include "pipeline/starts.h"
#include "pipeline/trial.h"
#include "pipeline/workers.h"

enum {
    TRIALS_PER_STEP = 1024
};

typedef struct {
    int analysed;
    ht_tracked track;
    void *rows; /* the track's own copy */
} waiting_track;

typedef struct {
    const ht_study *study;
    ht_settings *settings;
    const char *out_folder;
    const ht_progress *progress;
    GArray *outcomes;
    size_t first_trial; /* of the step that the threads are in */
    GArray *clips;      /* ht_clip_task, in the order of tracking */
    ht_trial_tracker tracker;
    waiting_track *waiting; /* one for each trial; NULL when the window is known */
} measuring;

static void measure_series(const measuring *job, size_t index, const ht_series *series) {
    ht_row_measure(job->study, index, job->settings, series, HT_OUTCOME(job->outcomes, index));
}

static void measure_recording(void *context, size_t offset, G_GNUC_UNUSED int worker) {
    const measuring *job = context;
    size_t index = job->first_trial + offset;
    if (HT_OUTCOME(job->outcomes, index)->fate == HT_FATE_USED)
        measure_series(job, index, job->study->recordings[index]->series);
}

static void choose_window(const measuring *job, const GPtrArray *trials) {
    ht_window_choose(&job->settings->smoothing, (const ht_series *const *)trials->pdata,
                     trials->len, job->settings->work.threads, job->progress);
}

static void measure_samples(measuring *job) {
    size_t count = job->outcomes->len;
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    for (size_t i = 0; i < count; i++)
        if (HT_OUTCOME(job->outcomes, i)->fate == HT_FATE_USED)
            g_ptr_array_add(trials, job->study->recordings[i]->series);
    choose_window(job, trials);
    for (job->first_trial = 0; job->first_trial < count; job->first_trial += TRIALS_PER_STEP) {
        size_t end = MIN(job->first_trial + TRIALS_PER_STEP, count);
        ht_parallel_for(end - job->first_trial, job->settings->work.threads, measure_recording,
                        job);
        for (size_t i = job->first_trial; i < end; i++)
            ht_outcome_tell(HT_OUTCOME(job->outcomes, i), job->progress);
        ht_progress_step(job->progress, "measuring trials", end, count);
    }
}

static ht_clip_settings clip_settings(const measuring *job, size_t index) {
    return ht_trial_clip_settings(job->study, job->outcomes, index, job->settings);
}

static const ht_clip_task *task_at(const measuring *job, size_t task) {
    return &g_array_index(job->clips, ht_clip_task, task);
}

static bool follows(void *context, size_t task) {
    return task_at(context, task)->follows;
}

static void track_clip(void *context, size_t task, const ht_progress *progress, GByteArray *reply) {
    measuring *job = context;
    ht_trial_track(&job->tracker, task_at(job, task), progress, reply);
}

static void keep_remark(void *context, size_t task, const char *message) {
    const measuring *job = context;
    ht_outcome *outcome = HT_OUTCOME(job->outcomes, task_at(job, task)->trial);
    g_autofree char *earlier = outcome->remarks;
    outcome->remarks = earlier ? g_strconcat(earlier, "; ", message, NULL) : g_strdup(message);
}

static ht_point_loss *count_losses(const ht_tracked *track) {
    ht_point_loss *losses = g_new0(ht_point_loss, track->points.count + 1);
    for (int point = 0; point < track->points.count; point++)
        losses[point] =
            (ht_point_loss){track->points.names[point], ht_tracked_lost_frames(track, point)};
    return losses;
}

static void count_frames(const ht_tracked *track, int analysed, ht_outcome *outcome) {
    outcome->frames = ht_tracked_count(track, analysed, outcome->frames_per_second);
    outcome->losses = track->points.names[0] ? count_losses(track) : NULL;
}

static void describe_pieces(const ht_tracked *track, int analysed, const ht_outcome *whole) {
    for (guint i = 0; whole->pieces && i < whole->pieces->len; i++) {
        ht_outcome *piece = HT_OUTCOME(whole->pieces, i);
        ht_tracked part = *track;
        part.rows += piece->excerpt.first_row * (size_t)track->points.count;
        part.frames = piece->excerpt.rows;
        piece->frames_per_second = whole->frames_per_second;
        piece->declared_frames = whole->declared_frames;
        piece->by_fields = whole->by_fields;
        count_frames(&part, analysed, piece);
        piece->start_frame = part.rows->frame;
        piece->start = ht_snapshot_take(NULL, &part, analysed, 0);
        piece->track_name = g_strdup(whole->track_name);
        piece->clock = whole->clock;
    }
}

static void measure_track(const measuring *job, size_t index, const ht_tracked *track,
                          int analysed) {
    g_autoptr(ht_series) series = ht_tracked_series(track, analysed);
    measure_series(job, index, series);
    describe_pieces(track, analysed, HT_OUTCOME(job->outcomes, index));
}

static void measure_waiting(const measuring *job) {
    g_autoptr(GPtrArray) trials = g_ptr_array_new_with_free_func((GDestroyNotify)ht_series_free);
    for (guint i = 0; i < job->outcomes->len; i++)
        if (job->waiting[i].rows)
            g_ptr_array_add(trials,
                            ht_tracked_series(&job->waiting[i].track, job->waiting[i].analysed));
    choose_window(job, trials);
    for (guint i = 0; i < job->outcomes->len; i++)
        if (job->waiting[i].rows) {
            measure_track(job, i, &job->waiting[i].track, job->waiting[i].analysed);
            ht_outcome_tell(HT_OUTCOME(job->outcomes, i), job->progress);
        }
}

static bool take_track(const measuring *job, size_t index, const GByteArray *reply,
                       ht_error *error) {
    ht_outcome *outcome = HT_OUTCOME(job->outcomes, index);
    const ht_trial_reply *head = (const ht_trial_reply *)reply->data;
    size_t before_rows = sizeof *head + head->start_bytes;
    ht_clip_settings clip = clip_settings(job, index);
    ht_tracked track = ht_tracked_of(&clip, reply->data + before_rows,
                                     (reply->len - before_rows) / sizeof(ht_track_row));
    outcome->start = g_memdup2(head + 1, head->start_bytes);
    int analysed = ht_points_find(&track.points, job->settings->analysed);
    outcome->clock = *head->clock ? g_intern_string(head->clock) : NULL;
    outcome->frames_per_second = head->frames_per_second;
    outcome->declared_frames = head->declared_frames;
    outcome->by_fields = head->by_fields;
    count_frames(&track, analysed, outcome);
    if (head->whole && job->waiting && track.frames > 0) {
        waiting_track *later = &job->waiting[index];
        *later = (waiting_track){analysed, track, g_memdup2(track.rows, reply->len - before_rows)};
        later->track.rows = later->rows;
    } else if (head->whole) {
        measure_track(job, index, &track, analysed);
    } else {
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s", head->error.message);
    }
    if (!outcome->track_name || track.frames == 0)
        return true;
    g_autoptr(GString) table = ht_tracked_table(&track);
    g_autofree char *path = g_build_filename(job->out_folder, outcome->track_name, NULL);
    return ht_file_write(path, table, error);
}

static bool finish_trial(const measuring *job, size_t index, const GByteArray *reply,
                         const char *death, ht_error *error) {
    if (reply && !take_track(job, index, reply, error))
        return false;
    ht_outcome *outcome = HT_OUTCOME(job->outcomes, index);
    if (!reply)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s: the process that was reading it%s died (%s); convert the video with "
                        "ffmpeg, or exclude the trial",
                        job->study->trials[index].video_path,
                        outcome->example ? " or its example" : "", death);
    if (!job->waiting || !job->waiting[index].rows)
        ht_outcome_tell(outcome, job->progress);
    return true;
}

static bool finish_clip(void *context, size_t index, const GByteArray *reply, const char *death,
                        ht_error *error) {
    const measuring *job = context;
    const ht_clip_task *task = task_at(job, index);
    if (!finish_trial(job, task->trial, reply, death, error))
        return false;
    for (guint i = 0; task->twins && i < task->twins->len; i++) {
        size_t twin = g_array_index(task->twins, size_t, i);
        HT_OUTCOME(job->outcomes, twin)->remarks =
            g_strdup(HT_OUTCOME(job->outcomes, task->trial)->remarks);
        if (!finish_trial(job, twin, reply, death, error))
            return false;
    }
    return true;
}

static bool measure_videos(measuring *job, ht_error *error) {
    for (size_t i = 0; i < job->outcomes->len; i++)
        ht_outcome_tell(HT_OUTCOME(job->outcomes, i), job->progress);
    g_autoptr(GArray) clips = job->clips =
        ht_schedule_clips(job->study, job->outcomes, job->settings, error);
    if (!clips || clips->len == 0)
        return clips != NULL;
    int workers = (int)MIN((guint)job->settings->work.threads, clips->len);
    job->tracker = (ht_trial_tracker){job->study, job->settings, .outcomes = job->outcomes};
    ht_tasks tasks = {clips->len, workers,     job,         "tracking", job->progress,
                      track_clip, keep_remark, finish_clip, follows};
    return ht_workers_run(&tasks, error);
}

bool ht_study_measure(const ht_study *study, ht_settings *settings, const char *out_folder,
                      const ht_progress *progress, GArray *outcomes, ht_error *error) {
    measuring job = {study, settings, out_folder, progress, .outcomes = outcomes};
    if (study->samples) {
        measure_samples(&job);
        return true;
    }
    if (settings->smoothing.window_ms != HT_OPTION_AUTO)
        return measure_videos(&job, error);
    g_autofree waiting_track *waiting = job.waiting = g_new0(waiting_track, outcomes->len);
    bool tracked = measure_videos(&job, error);
    if (tracked)
        measure_waiting(&job);
    for (guint i = 0; i < outcomes->len; i++)
        g_free(waiting[i].rows);
    return tracked;
}

static void append_names(GString *csv, const ht_header *header) {
    for (int column = 0; column < header->count; column++)
        if (*header->names[column])
            ht_csv_text(csv, ht_header_name_to_write(header, column));
}

static void append_cells(GString *csv, const ht_table *trials, size_t row) {
    for (int column = 0; column < trials->header->count; column++)
        if (*trials->header->names[column])
            ht_csv_text(csv, ht_table_cell(trials, row, column));
}

GString *ht_trials_table(const ht_table *trials) {
    GString *csv = g_string_new(NULL);
    append_names(csv, trials->header);
    ht_csv_end_row(csv);
    for (size_t row = 0; row < trials->rows; row++) {
        append_cells(csv, trials, row);
        ht_csv_end_row(csv);
    }
    return csv;
}

GString *ht_features_table(const ht_table *trials, const GArray *outcomes,
                           const ht_feature_settings *features) {
    GString *csv = g_string_new(NULL);
    append_names(csv, trials->header);
    for (size_t i = 0; i < ht_feature_count(features); i++)
        ht_csv_text(csv, ht_feature_at(i)->name);
    ht_csv_end_row(csv);
    for (size_t row = 0; row < outcomes->len; row++) {
        const ht_measurement *measurement = HT_OUTCOME(outcomes, row)->measurement;
        if (!measurement)
            continue;
        append_cells(csv, trials, row);
        for (size_t i = 0; i < ht_feature_count(features); i++)
            ht_csv_number(csv, measurement->features[i]);
        ht_csv_end_row(csv);
    }
    return csv;
}
