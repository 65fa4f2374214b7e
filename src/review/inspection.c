#include "review/inspection.h"

#include "pipeline/cameras/placing.h"
#include "pipeline/measuring/movements.h"
#include "pipeline/tracking/starts.h"
#include "pipeline/trials/length_unit.h"
#include "review/blind.h"
#include "review/json.h"

#include <unistd.h>

enum {
    PATIENCE_SECONDS = 120
};

typedef struct {
    ht_inspection *held;
    bool shows_names;
    ht_study *study;
    size_t row;
    ht_settings settings;
    ht_outcome *trial;
} measuring;

static void show_life(G_GNUC_UNUSED void *context, G_GNUC_UNUSED const char *stage,
                      G_GNUC_UNUSED size_t done, G_GNUC_UNUSED size_t total) {
    alarm(PATIENCE_SECONDS);
}

static void keep_note(void *notes, const char *message) {
    g_ptr_array_add(notes, g_strdup(message));
}

static const ht_view_track *track_view(const measuring *job, const ht_trial *given) {
    ht_view_track *view = &job->held->views[given->view];
    g_autoptr(GString) key = g_string_new(NULL);
    ht_edits_append_key(given->edits, key);
    if (g_strcmp0(view->key, key->str) == 0)
        return view;
    g_free(view->found);
    g_free(view->key);
    g_clear_pointer(&view->notes, g_ptr_array_unref);
    *view = (ht_view_track){g_strdup(key->str), .notes = g_ptr_array_new_with_free_func(g_free)};
    const ht_subject *subject = job->held->subject;
    alarm(PATIENCE_SECONDS);
    view->found = ht_retrack(subject->study_path, subject->out_folder, &subject->settings,
                             given->participant, given->trial, given->view,
                             &(ht_progress){show_life, keep_note, view->notes}, &view->error);
    return view;
}

static json_t *message_json(const measuring *job, const char *message, const char *otherwise) {
    return ht_text_record(job->shows_names ? message : ht_blind_gist(message, otherwise));
}

static json_t *point_json(const ht_tracked *track, int point) {
    json_t *x = json_array(), *y = json_array(), *confidence = json_array();
    for (size_t frame = 0; frame < track->frames; frame++) {
        const ht_track_row *row = &track->rows[frame * (size_t)track->points.count + (size_t)point];
        json_array_append_new(x, ht_number_record(ht_track_rounded(row->x)));
        json_array_append_new(y, ht_number_record(ht_track_rounded(row->y)));
        json_array_append_new(confidence,
                              row->is_repeat ? json_null()
                                             : ht_number_record(ht_track_rounded(row->confidence)));
    }
    return json_pack("{so so so so}", "name", ht_text_record(track->points.names[point]), "x", x,
                     "y", y, "confidence", confidence);
}

static void describe_track(json_t *view, const ht_retracked *found) {
    const ht_tracked *track = &found->track;
    json_t *times = json_array(), *points = json_array();
    for (size_t frame = 0; frame < track->frames; frame++)
        json_array_append_new(
            times, ht_number_record(track->rows[frame * (size_t)track->points.count].time_seconds));
    for (int point = 0; point < track->points.count; point++)
        json_array_append_new(points, point_json(track, point));
    json_object_update_new(view,
                           json_pack("{sI so so si}", "first", (json_int_t)track->rows->frame, "t",
                                     times, "points", points, "analysed", found->analysed));
}

/* Known even if there is no track, so that a click can say which point it means. */
static json_t *point_names_json(const measuring *job, int index) {
    ht_clip_settings clip = ht_clip_settings_of(ht_view_at(job->trial, index), &job->settings);
    ht_point_names points = ht_clip_points(&clip);
    json_t *names = json_array();
    for (int point = 0; point < points.count && points.names[point]; point++)
        json_array_append_new(names, ht_text_record(points.names[point]));
    return names;
}

static json_t *view_json(const measuring *job, int index) {
    const ht_trial *given = ht_view_at(job->trial, index)->given;
    const ht_view_track *view = &job->held->views[given->view];
    json_t *notes = json_array();
    for (guint i = 0; i < view->notes->len; i++)
        json_array_append_new(notes, message_json(job, view->notes->pdata[i],
                                                  "there is a remark; show names to read it"));
    ht_view_clock clock =
        index ? job->trial->placing->facts.views[index].clock : (ht_view_clock){0};
    json_t *json =
        json_pack("{si so so so}", "view", given->view, "notes", notes, "offset",
                  ht_number_record(clock.offset_seconds), "drift", ht_number_record(clock.drift));
    if (!view->found || !view->found->is_whole)
        json_object_set_new(
            json, "problem",
            message_json(job, view->error.message,
                         view->found ? "the video breaks off" : "it could not be read or tracked"));
    json_object_set_new(json, "point_names", point_names_json(job, index));
    if (view->found && view->found->track.frames > 0)
        describe_track(json, view->found);
    return json;
}

/* Offsets that the run found over all trials of one pair of videos cannot be found from one. */
static void take_shared_clocks(const measuring *job) {
    const json_t *world = json_object_get(
        json_array_get(job->held->subject->recorded->pdata[job->held->row], 0), "world");
    for (int view = 1; view < ht_view_count(job->trial); view++) {
        const json_t *recorded =
            json_array_get(json_object_get(world, "further_views"), (size_t)view - 1);
        ht_view_clock *clock = &job->trial->placing->facts.views[view].clock;
        if (ht_json_number(world, "offsets_from_trials") > 1 && isnan(clock->offset_seconds) &&
            isfinite(ht_json_number(recorded, "offset") + ht_json_number(recorded, "drift"))) {
            clock->offset_seconds = ht_json_number(recorded, "offset");
            clock->drift = ht_json_number(recorded, "drift");
        }
    }
}

/* NULL if a view has no track, or the views cannot be joined. */
static ht_series *series_in_world(const measuring *job) {
    ht_error error;
    g_autoptr(ht_spool) spool = ht_spool_new(&job->settings, &error);
    for (int view = 0; spool && view < ht_view_count(job->trial); view++) {
        const ht_outcome *clip = ht_view_at(job->trial, view);
        const ht_retracked *found = job->held->views[clip->given->view].found;
        if (!found || !ht_spool_put(spool, clip, &found->track, NULL, &error))
            return NULL;
    }
    take_shared_clocks(job);
    ht_series *series = NULL;
    if (!spool || !ht_trial_place(job->trial, spool, &job->settings, NULL, &series, &error))
        ht_outcome_drop(job->trial, HT_FATE_FAILED, "%s", error.message);
    return series;
}

static json_t *spans_json(const ht_outcome *trial) {
    json_t *spans = json_array();
    for (guint i = 0; i < (trial->pieces ? trial->pieces->len : 1); i++) {
        const ht_measurement *measured =
            (trial->pieces ? HT_OUTCOME(trial->pieces, i) : trial)->measurement;
        if (measured)
            json_array_append_new(
                spans, json_pack("[ff]", measured->onset_seconds, measured->offset_seconds));
    }
    return spans;
}

static void describe_motion(json_t *json, const measuring *job, const ht_series *series,
                            const char *unit) {
    g_autoptr(ht_motion) motion = ht_smooth(series, &job->settings.smoothing);
    json_t *path = json_array();
    for (int axis = 0; job->study->samples && axis < series->axes; axis++)
        json_array_append_new(path, ht_json_numbers(series->position[axis], series->count));
    json_object_update_new(
        json,
        json_pack("{s{so so so} s{so so}}", "speed", "t",
                  ht_json_numbers(motion->time_seconds, motion->count), "values",
                  ht_json_numbers(motion->speed, motion->count), "unit",
                  ht_text_record(ht_length_unit_symbol(unit)), "samples", "t",
                  ht_json_numbers(series->time_seconds, job->study->samples ? series->count : 0),
                  "axes", path));
}

/* A calibrated trial that cannot be placed is still plotted, by its first view's pixels. */
static void measure_filmed(json_t *json, measuring *job) {
    for (int view = 0; view < ht_view_count(job->trial); view++) {
        const ht_view_track *own = track_view(job, ht_view_at(job->trial, view)->given);
        if (!own->found || !own->found->is_whole)
            ht_outcome_drop(job->trial, HT_FATE_FAILED, "%s", own->error.message);
    }
    bool is_whole = job->trial->fate != HT_FATE_FAILED;
    g_autoptr(ht_series) placed = job->trial->placing && is_whole ? series_in_world(job) : NULL;
    const ht_retracked *first = job->held->views[0].found;
    g_autoptr(ht_series) pixels =
        first && !placed ? ht_tracked_series(&first->track, first->analysed) : NULL;
    const ht_series *series = placed ? placed : pixels;
    if (series)
        describe_motion(json, job, series, placed ? job->settings.length_unit : HT_PIXELS);
    if (placed || (pixels && is_whole && !job->trial->placing)) {
        ht_row_measure(job->study, job->row, &job->settings, series, job->trial);
        ht_placing_explain(job->trial);
    }
    json_t *views = json_array();
    for (int view = 0; view < ht_view_count(job->trial); view++)
        json_array_append_new(views, view_json(job, view));
    json_object_set_new(json, "views", views);
}

static void measure_samples(json_t *json, measuring *job) {
    const ht_recording *recording = job->study->recordings[job->row];
    if (job->trial->fate == HT_FATE_FAILED)
        return;
    describe_motion(json, job, recording->series, job->settings.length_unit);
    ht_row_measure(job->study, job->row, &job->settings, recording->series, job->trial);
}

/* An excluded trial is shown like any other. */
static bool plan(measuring *job, GArray **outcomes, ht_error *error) {
    const ht_trial *wanted = &job->held->subject->study->trials[job->held->row];
    ht_trial *trial = job->study->trials, *end = trial + job->study->table->rows;
    while (trial < end && !(g_str_equal(trial->participant, wanted->participant) &&
                            g_str_equal(trial->trial, wanted->trial)))
        trial++;
    if (trial == end)
        return ht_fail(error, "the trial is no longer in the study; start the review again");
    trial->excluded = NULL;
    job->row = (size_t)(trial - job->study->trials);
    /* Choosing it would need the whole study; a run's record has the window that it chose. */
    if (job->settings.smoothing.window_ms == HT_OPTION_AUTO)
        job->settings.smoothing.window_ms = ht_smooth_defaults().window_ms;
    alarm(PATIENCE_SECONDS);
    *outcomes = ht_study_plan(job->study, &job->settings, NULL, error);
    job->trial = *outcomes ? HT_OUTCOME(*outcomes, job->row) : NULL;
    return job->trial != NULL;
}

bool ht_inspect(void *inspection, const void *request, GByteArray *reply, ht_error *error) {
    const ht_inspection_request *asked = request;
    const ht_subject *subject = ((ht_inspection *)inspection)->subject;
    /* A large table of samples takes long to read. */
    bool is_current = subject->study->samples && !asked->is_edited;
    g_autoptr(ht_study) read = is_current ? NULL : ht_subject_read_study(subject, error);
    measuring job = {inspection, asked->shows_names, is_current ? subject->study : read,
                     .settings = subject->settings};
    g_autoptr(GArray) outcomes = NULL;
    if (!job.study || !plan(&job, &outcomes, error))
        return false;
    g_autoptr(json_t) json = json_object();
    (job.study->samples ? measure_samples : measure_filmed)(json, &job);
    const char *reason = job.trial->reason;
    json_object_update_new(
        json, json_pack("{so sb so?}", "spans", spans_json(job.trial), "is_split",
                        job.trial->summary != NULL, "problem",
                        reason ? message_json(&job, reason, "it cannot be measured") : NULL));
    g_autofree char *text = ht_json_format(json);
    g_byte_array_append(reply, (const guint8 *)text, (guint)strlen(text));
    return true;
}
