#include "pipeline/plan.h"

#include <math.h>

static const char HOW_TO_START[] =
    "give the pixel to follow in the start frame as the columns point_x and point_y of trials.csv "
    "(point_NAME_x and point_NAME_y for each of several), or for all clips with --point X,Y";

static ht_start_point start_point(const ht_trial_start *start) {
    ht_start_point point = start->is_box
                               ? ht_start_point_of_box(start->place)
                               : (ht_start_point){.x = start->place[0], .y = start->place[1]};
    point.name = start->name;
    return point;
}

/* A point without a name is alone, so it neither joins the row's points nor is joined. */
static bool is_overruled(const ht_trial *trial, const char *name) {
    for (int i = 0; i < trial->start_count; i++)
        if (!name || !trial->starts[i].name || g_str_equal(name, trial->starts[i].name))
            return true;
    return false;
}

static bool merge_points(const ht_trial *trial, const ht_track_request *options,
                         ht_track_request *merged, ht_error *error) {
    merged->point_count = 0;
    for (int i = 0; i < trial->start_count; i++)
        if (!ht_request_add_point(merged, start_point(&trial->starts[i]), error))
            return false;
    for (int i = 0; i < options->point_count; i++)
        if (!is_overruled(trial, options->points[i].name) &&
            !ht_request_add_point(merged, options->points[i], error))
            return false;
    return true;
}

ht_clip_settings ht_trial_clip_settings(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = settings->clip;
    ht_error already_checked;
    merge_points(trial, &settings->clip.request, &clip.request, &already_checked);
    if (!isnan(trial->point_frame))
        clip.request.point_frame = (int)trial->point_frame;
    if (!isnan(trial->start_frame))
        clip.request.start_frame = (int)trial->start_frame;
    if (!isnan(trial->end_frame))
        clip.request.end_frame = (int)trial->end_frame;
    if (!isnan(trial->frames_per_second))
        clip.video.fps = trial->frames_per_second;
    return clip;
}

static ht_point_names trial_points(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = ht_trial_clip_settings(trial, settings);
    return ht_clip_points(&clip);
}

static void plan_clip(const ht_trial *trial, const ht_settings *settings, ht_outcome *outcome) {
    ht_point_names points = trial_points(trial, settings);
    const char *joint = settings->joint;
    if (ht_points_find(&points, joint) >= 0)
        return;
    if (joint)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s has no start point for %s; fill in point_%s_x and point_%s_y, or "
                        "exclude the trial",
                        trial->video_path, joint, joint, joint);
    else
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s has no start point; %s", trial->video_path,
                        HOW_TO_START);
}

static void plan_trial(const ht_study *study, const ht_trial *trial, const ht_settings *settings,
                       ht_outcome *outcome) {
    const ht_recording *recording = study->recordings[trial - study->trials];
    if (trial->excluded)
        ht_outcome_exclude(outcome, trial->excluded);
    else if (recording && recording->problem)
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s", recording->problem);
    else if (study->samples && !recording)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s has no rows of this trial; spell its participant and trial alike in "
                        "both tables (01 is not 1), or exclude it",
                        study->files->samples);
    else if (!study->samples && !trial->video_path)
        ht_outcome_drop(outcome, HT_FATE_FAILED,
                        "%s: line %zu names no video; name one, or exclude it",
                        study->files->trials, outcome->line);
    else if (!study->samples)
        plan_clip(trial, settings, outcome);
}

static bool check_columns(const ht_header *header, ht_error *error) {
    for (size_t i = 0; ht_feature_at(i); i++)
        if (ht_header_find(header, ht_feature_at(i)->name) != HT_NO_COLUMN)
            return ht_fail(error,
                           "%s: the column '%s' has the name of a measured feature; rename it",
                           header->path, ht_feature_at(i)->name);
    return true;
}

static bool check_points(const ht_study *study, const ht_settings *settings, ht_error *error) {
    for (size_t i = 0; i < study->table->rows; i++) {
        ht_track_request merged;
        if (merge_points(&study->trials[i], &settings->clip.request, &merged, error))
            continue;
        ht_error_prefix(error, "%s: line %zu", study->table->header->path,
                        ht_table_line(study->table, i));
        error->kind = HT_ERROR_INPUT;
        return false;
    }
    return true;
}

/* One choice for the whole study: a trial that lacks the point must fail, not yield another's. */
static bool choose_tracked_joint(const ht_study *study, ht_settings *settings, ht_error *error) {
    const char *path = study->table->header->path;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    size_t unnamed_line = 0;
    bool all_excluded = true;
    for (size_t i = 0; i < study->table->rows; i++) {
        if (study->trials[i].excluded)
            continue;
        all_excluded = false;
        ht_point_names points = trial_points(&study->trials[i], settings);
        for (int point = 0; point < points.count; point++)
            if (!points.names[point])
                unnamed_line = unnamed_line ? unnamed_line : ht_table_line(study->table, i);
            else if (!g_ptr_array_find_with_equal_func(names, points.names[point], g_str_equal,
                                                       NULL))
                g_ptr_array_add(names, (char *)points.names[point]);
    }
    if (!unnamed_line && names->len == 0)
        return all_excluded ||
               ht_fail(error, "%s: no clip has a start point; %s", path, HOW_TO_START);
    if (unnamed_line && names->len > 0)
        return ht_fail(error,
                       "%s: the point for line %zu has no name, while other trials follow %s; name "
                       "the points of all trials, or of none",
                       path, unnamed_line, (const char *)names->pdata[0]);
    g_ptr_array_add(names, NULL);
    if (ht_joint_choose((const char *const *)names->pdata, &settings->joint, error))
        return true;
    ht_error_prefix(error, "%s", path);
    return false;
}

static void note_unused_points(const ht_study *study, const ht_track_request *request,
                               const ht_progress *progress) {
    for (const ht_start_point *point = request->points;
         point < request->points + request->point_count; point++) {
        size_t overruled = 0;
        for (size_t i = 0; i < study->table->rows; i++)
            overruled += is_overruled(&study->trials[i], point->name);
        if (overruled)
            ht_progress_note(progress,
                             "%s: in %zu of %zu trials, the row's own start wins over --%s%s%s",
                             study->table->header->path, overruled, study->table->rows,
                             point->is_box ? "box" : "point", point->name ? " " : "",
                             point->name ? point->name : "");
    }
}

static void note_unused_options(const ht_study *study, const ht_clip_settings *clip,
                                const ht_progress *progress) {
    const struct {
        const char *option, *column;
        bool given;
    } cases[] = {
        {"point or --box", "", clip->request.point_count > 0},
        {"point-frame", "point_frame", clip->request.point_frame >= 0},
        {"start-frame", "start_frame", clip->request.start_frame > 0},
        {"end-frame", "end_frame", clip->request.end_frame >= 0},
        {"fps", "fps", !isnan(clip->video.fps)},
    };
    const ht_header *header = study->table->header;
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        if (cases[i].given && study->samples)
            ht_progress_note(progress, "--%s is for videos, and has no effect on %s",
                             cases[i].option, study->files->samples);
        else if (cases[i].given && ht_header_find(header, cases[i].column) != HT_NO_COLUMN)
            ht_progress_note(progress, "%s: where '%s' has a value, it wins over --%s",
                             header->path, cases[i].column, cases[i].option);
    if (!study->samples)
        note_unused_points(study, &clip->request, progress);
}

GArray *ht_study_plan(const ht_study *study, ht_settings *settings, const ht_progress *progress,
                      ht_error *error) {
    if (!check_columns(study->table->header, error))
        return NULL;
    if (study->samples)
        settings->joint = study->samples->joint;
    else if (!check_points(study, settings, error) || !choose_tracked_joint(study, settings, error))
        return NULL;
    const ht_table *table = study->table;
    note_unused_options(study, &settings->clip, progress);
    const char *label = settings->columns.label;
    int label_column = label ? ht_header_find(table->header, label) : HT_NO_COLUMN;
    GArray *outcomes = ht_outcomes_new(table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        const ht_trial *trial = &study->trials[i];
        *HT_OUTCOME(outcomes, i) =
            (ht_outcome){trial->participant, trial->trial, study->samples ? "" : trial->video_name,
                         ht_table_cell(table, i, label_column), .line = ht_table_line(table, i)};
        plan_trial(study, trial, settings, HT_OUTCOME(outcomes, i));
    }
    return outcomes;
}
