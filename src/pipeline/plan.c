#include "pipeline/plan.h"

#include <math.h>

static const char HOW_TO_START[] =
    "give the pixel to follow in the start frame as the columns point_x and point_y of trials.csv, "
    "or for all clips with --point X,Y";

ht_clip_settings ht_trial_clip_settings(const ht_trial *trial, const ht_settings *settings) {
    ht_clip_settings clip = settings->clip;
    if (!isnan(trial->point[0]) || !isnan(trial->box[0])) {
        clip.request.point_count = 1;
        clip.request.points[0] = isnan(trial->point[0])
                                     ? ht_start_point_of_box(trial->box)
                                     : (ht_start_point){.x = trial->point[0], .y = trial->point[1]};
    }
    if (!isnan(trial->start_frame))
        clip.request.start_frame = (int)trial->start_frame;
    if (!isnan(trial->end_frame))
        clip.request.end_frame = (int)trial->end_frame;
    if (!isnan(trial->frames_per_second))
        clip.video.fps = trial->frames_per_second;
    return clip;
}

static bool has_start(const ht_trial *trial, const ht_settings *settings) {
    return ht_trial_clip_settings(trial, settings).request.point_count > 0;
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
    else if (!study->samples && !has_start(trial, settings))
        ht_outcome_drop(outcome, HT_FATE_FAILED, "%s has no start point; %s", trial->video_path,
                        HOW_TO_START);
}

static bool check_study(const ht_study *study, const ht_settings *settings, ht_error *error) {
    const ht_header *header = study->table->header;
    for (size_t i = 0; ht_feature_at(i); i++)
        if (ht_header_find(header, ht_feature_at(i)->name) != HT_NO_COLUMN)
            return ht_fail(error,
                           "%s: the column '%s' has the name of a measured feature; rename it",
                           header->path, ht_feature_at(i)->name);
    for (size_t i = 0; i < study->table->rows; i++)
        if (study->samples || has_start(&study->trials[i], settings))
            return true;
    return ht_fail(error, "%s: no clip has a start point; %s", header->path, HOW_TO_START);
}

static void note_unused_options(const ht_study *study, const ht_clip_settings *clip,
                                const ht_progress *progress) {
    const struct {
        const char *option, *column;
        bool given;
    } cases[] = {
        {"point or --box", "point_x", clip->request.point_count > 0},
        {"point or --box", "box_x", !study->samples && clip->request.point_count > 0},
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
}

GArray *ht_study_plan(const ht_study *study, const ht_settings *settings,
                      const ht_progress *progress, ht_error *error) {
    if (!check_study(study, settings, error))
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
