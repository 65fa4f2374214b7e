/* Samples are measured on threads. A track in pixels is measured and let go as it comes in.
 * Tracks wait in a spool if they must be calibrated, or for --window auto. */
#include "pipeline/measuring/measure.h"

#include "core/parallel.h"
#include "filters/window.h"
#include "pipeline/cameras/offsets.h"
#include "pipeline/cameras/placing.h"
#include "pipeline/clips/snapshot.h"
#include "pipeline/measuring/movements.h"
#include "pipeline/tracking/tracking.h"

enum {
    TRIALS_PER_STEP = 1024
};

typedef struct {
    const ht_study *study;
    ht_settings *settings;
    const char *out_folder;
    const ht_progress *progress;
    GArray *outcomes;
    GArray *rows;        /* size_t: the trials that the plan left in use */
    size_t first;        /* among those, of the step that the threads are in */
    ht_spool *spool;     /* NULL unless tracks wait */
    GPtrArray *series;   /* for each of `rows`, while a window is chosen for videos; else NULL */
    int has_broken_down; /* set by the first thread that fills `error` */
    ht_error *error;
} measuring;

static ht_outcome *trial_at(const measuring *job, size_t index) {
    return HT_OUTCOME(job->outcomes, g_array_index(job->rows, size_t, index));
}

static size_t row_of(const measuring *job, const ht_outcome *trial) {
    return (size_t)(trial->given - job->study->trials);
}

static void break_down(measuring *job, const ht_error *cause) {
    if (g_atomic_int_compare_and_exchange(&job->has_broken_down, 0, 1))
        *job->error = *cause;
}

/* With several views, a piece's rows are those of the fastest, and its frames those of the first.
 */
static ht_tracked frames_of(const ht_tracked *track, const ht_outcome *whole,
                            const ht_outcome *piece) {
    size_t first = piece->excerpt.first_row, count = piece->excerpt.rows;
    if (ht_view_count(whole) > 1) {
        first = MIN(ht_tracked_frames_before(track, piece->start_seconds), track->frames - 1);
        count = MIN(ht_tracked_frames_before(track, piece->end_seconds) + 1, track->frames) - first;
    }
    return (ht_tracked){track->points, track->rows + first * (size_t)track->points.count, count};
}

static void describe_pieces(const ht_tracked *track, int analysed, const ht_outcome *whole) {
    for (guint i = 0; whole->pieces && i < whole->pieces->len; i++) {
        ht_outcome *piece = HT_OUTCOME(whole->pieces, i);
        ht_tracked part = frames_of(track, whole, piece);
        piece->frames_per_second = whole->frames_per_second;
        piece->declared_frames = whole->declared_frames;
        piece->by_fields = whole->by_fields;
        piece->width = whole->width;
        piece->height = whole->height;
        ht_outcome_count_frames(piece, &part, analysed);
        piece->start_frame = part.rows->frame;
        piece->start = ht_snapshot_take(NULL, &part, analysed, 0);
        piece->track_name = g_strdup(whole->track_name);
        piece->clock = whole->clock;
        if (whole->placing && !piece->placing)
            piece->placing = g_rc_box_acquire(whole->placing);
    }
}

static ht_series *series_in_pixels(const measuring *job, const ht_tracked *track) {
    return ht_tracked_series(track, ht_points_find(&track->points, job->settings->analysed));
}

/* `track` is that of the first view. */
static void measure_filmed(const measuring *job, ht_outcome *trial, const ht_tracked *track,
                           const ht_series *series) {
    ht_row_measure(job->study, row_of(job, trial), job->settings, series, trial);
    ht_placing_explain(trial);
    describe_pieces(track, ht_points_find(&track->points, job->settings->analysed), trial);
}

/* NULL if the trial is out of use by now. */
static ht_series *series_from_spool(measuring *job, ht_outcome *trial) {
    if (trial->fate != HT_FATE_USED)
        return NULL;
    ht_error cause;
    ht_series *series = NULL;
    g_autofree ht_tracked *track = trial->placing ? NULL : ht_spool_get(job->spool, trial, &cause);
    if (track)
        return series_in_pixels(job, track);
    if (!trial->placing ||
        !ht_trial_place(trial, job->spool, job->settings, job->out_folder, &series, &cause))
        break_down(job, &cause);
    return series;
}

static void keep_series(void *context, size_t index, G_GNUC_UNUSED int worker) {
    measuring *job = context;
    job->series->pdata[index] = series_from_spool(job, trial_at(job, index));
}

static void measure_spooled(void *context, size_t offset, G_GNUC_UNUSED int worker) {
    measuring *job = context;
    size_t index = job->first + offset;
    ht_outcome *trial = trial_at(job, index);
    g_autoptr(ht_series) series =
        job->series ? g_steal_pointer(&job->series->pdata[index]) : series_from_spool(job, trial);
    ht_error cause;
    g_autofree ht_tracked *track = series ? ht_spool_get(job->spool, trial, &cause) : NULL;
    if (track)
        measure_filmed(job, trial, track, series);
    else if (series)
        break_down(job, &cause);
}

static void measure_recording(void *context, size_t offset, G_GNUC_UNUSED int worker) {
    const measuring *job = context;
    ht_outcome *trial = trial_at(job, job->first + offset);
    size_t row = row_of(job, trial);
    ht_row_measure(job->study, row, job->settings, job->study->recordings[row]->series, trial);
}

static void choose_window(const measuring *job) {
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    for (guint i = 0; i < job->rows->len; i++) {
        ht_series *series = job->series
                                ? job->series->pdata[i]
                                : job->study->recordings[row_of(job, trial_at(job, i))]->series;
        if (series && series->count > 0)
            g_ptr_array_add(all, series);
    }
    ht_window_choose(&job->settings->smoothing, (const ht_series *const *)all->pdata, all->len,
                     job->settings->work.threads, job->progress);
}

static bool measure_rows(measuring *job, void (*measure)(void *, size_t, int)) {
    size_t count = job->rows->len;
    for (job->first = 0; job->first < count && !job->has_broken_down;
         job->first += TRIALS_PER_STEP) {
        size_t end = MIN(job->first + TRIALS_PER_STEP, count);
        ht_parallel_for(end - job->first, job->settings->work.threads, measure, job);
        for (size_t i = job->first; i < end; i++)
            ht_outcome_tell(trial_at(job, i), job->progress);
        ht_progress_step(job->progress, "measuring trials", end, count);
    }
    return !job->has_broken_down;
}

static bool measure_at_once(void *context, ht_outcome *clip, const ht_tracked *track,
                            G_GNUC_UNUSED const ht_outcome *twin, G_GNUC_UNUSED ht_error *error) {
    const measuring *job = context;
    g_autoptr(ht_series) series = track ? series_in_pixels(job, track) : NULL;
    if (series)
        measure_filmed(job, clip, track, series);
    return true;
}

static bool keep_for_later(void *spool, ht_outcome *clip, const ht_tracked *track,
                           const ht_outcome *twin, ht_error *error) {
    return !track || ht_spool_put(spool, clip, track, twin, error);
}

static bool measure_after_tracking(measuring *job, ht_error *error) {
    g_autoptr(ht_spool) spool = job->spool = ht_spool_new(job->settings, error);
    if (!spool || !ht_study_track(job->outcomes, job->settings, job->out_folder, job->progress,
                                  keep_for_later, spool, error))
        return false;
    ht_outcomes_fold_views(job->outcomes);
    if (!ht_offsets_share(job->outcomes, spool, job->settings, error))
        return false;
    if (job->settings->smoothing.window_ms != HT_OPTION_AUTO)
        return measure_rows(job, measure_spooled);
    g_autoptr(GPtrArray) series = job->series =
        g_ptr_array_new_with_free_func((GDestroyNotify)ht_series_free);
    g_ptr_array_set_size(series, (int)job->rows->len);
    ht_parallel_for(series->len, job->settings->work.threads, keep_series, job);
    choose_window(job);
    return measure_rows(job, measure_spooled);
}

bool ht_study_measure(const ht_study *study, ht_settings *settings, const char *out_folder,
                      const ht_progress *progress, GArray *outcomes, ht_error *error) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    measuring job = {study, settings, out_folder, progress, outcomes, rows, .error = error};
    bool must_wait = settings->smoothing.window_ms == HT_OPTION_AUTO;
    for (size_t row = 0; row < outcomes->len; row++) {
        ht_outcome_tell(HT_OUTCOME(outcomes, row), progress);
        if (HT_OUTCOME(outcomes, row)->fate == HT_FATE_USED)
            g_array_append_val(rows, row);
        must_wait |= HT_OUTCOME(outcomes, row)->placing != NULL;
    }
    if (study->samples) {
        choose_window(&job);
        return measure_rows(&job, measure_recording);
    }
    if (must_wait)
        return measure_after_tracking(&job, error);
    if (!ht_study_track(outcomes, settings, out_folder, progress, measure_at_once, &job, error))
        return false;
    for (size_t i = 0; i < rows->len; i++)
        ht_outcome_tell(trial_at(&job, i), progress);
    return true;
}
