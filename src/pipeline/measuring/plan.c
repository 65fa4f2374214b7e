#include "pipeline/measuring/plan.h"

#include "pipeline/cameras/cameras.h"
#include "pipeline/clips/joints.h"
#include "pipeline/tracking/starts.h"
#include "pipeline/trials/edits.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/targets.h"

#include <math.h>

static void plan_trial(const ht_study *study, const ht_trial *trial, ht_outcome *outcome) {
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
                        "%s: %s %zu names no video; name one, or exclude it", study->files->trials,
                        outcome->line_word, outcome->line);
}

static bool check_columns(const ht_header *header, size_t feature_count, ht_error *error) {
    for (size_t i = 0; i < feature_count; i++)
        if (ht_header_find(header, ht_feature_at(i)->name) != HT_NO_COLUMN)
            return ht_fail(error,
                           "%s: the column '%s' has the name of a measured feature; rename it",
                           header->path, ht_feature_at(i)->name);
    return true;
}

static void note_unused_options(const ht_study *study, const ht_settings *settings,
                                const ht_progress *progress) {
    const ht_clip_settings *clip = &settings->clip;
    const struct {
        const char *option, *column;
        bool given;
    } cases[] = {
        {"point or --box", "", clip->request.point_count > 0},
        {"start", "", !ht_clip_starts_unasked(clip)},
        {"point-frame", "point_frame", clip->request.point_frame >= 0},
        {"start-frame", "start_frame", clip->request.start_frame > 0},
        {"end-frame", "end_frame", clip->request.end_frame >= 0},
        {"timestamps", "timestamps", clip->video.timestamps != NULL},
        {"calibration", "calibration", settings->calibration != NULL},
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

GArray *ht_study_outcomes(const ht_study *study, const char *label) {
    const ht_table *table = study->table;
    int label_column = label ? ht_header_find(table->header, label) : HT_NO_COLUMN;
    GArray *outcomes = ht_outcomes_new(table->rows);
    for (size_t i = 0; i < table->rows; i++) {
        const ht_trial *trial = &study->trials[i];
        *HT_OUTCOME(outcomes, i) = (ht_outcome){trial->participant,
                                                trial->trial,
                                                study->samples ? "" : trial->video_name,
                                                ht_table_cell(table, i, label_column),
                                                .line = ht_table_line(table, i),
                                                .line_word = ht_line_word(table->header),
                                                .given = trial};
        plan_trial(study, trial, HT_OUTCOME(outcomes, i));
        ht_edits_plan(trial, HT_OUTCOME(outcomes, i));
    }
    return outcomes;
}

/* The features of a screen need metres and the screen's place, and neither is guessed. */
static bool check_screen(const ht_study *study, const ht_settings *settings, const GArray *outcomes,
                         ht_error *error) {
    if (ht_metres_per_unit(settings->length_unit) == 0)
        return ht_fail_usage(error, "--feature-set parallax needs lengths in a known unit; give %s",
                             study->samples ? "that of the samples with --length-unit m, cm or mm"
                                            : "a --calibration that has one");
    if (study->samples && ht_result_has_screen(study->files->samples))
        return true;
    for (guint i = 0; i < outcomes->len && isnan(settings->screen.origin[0]); i++) {
        const ht_outcome *trial = HT_OUTCOME(outcomes, i);
        if (trial->fate == HT_FATE_USED &&
            !(trial->placing && trial->placing->calibration->has_screen))
            return ht_fail_usage(
                error,
                "--feature-set parallax needs the screen's place; %sgive --screen X,Y,Z, which is "
                "0,0,0 if the positions are in the screen's frame",
                study->samples
                    ? ""
                    : "add it to each calibration with 'handtrace calibrate screen', or ");
    }
    return true;
}

GArray *ht_study_plan(ht_study *study, ht_settings *settings, const ht_progress *progress,
                      ht_error *error) {
    ht_problems *problems = settings->problems;
    if ((!check_columns(study->table->header, ht_feature_count(&settings->features), error) &&
         !ht_problems_pass(problems, 0, error)) ||
        (ht_features_are_extended(&settings->features) && !ht_targets_check(study->table, error)))
        return NULL;
    if (ht_features_need_screen(&settings->features) &&
        !ht_screens_plan(study->table, &settings->screen, &settings->features.probe_depth_mm,
                         progress, error) &&
        !ht_problems_pass(problems, 0, error))
        return NULL;
    note_unused_options(study, settings, progress);
    g_autoptr(GArray) outcomes = ht_study_outcomes(study, settings->columns.label);
    if (study->samples)
        settings->analysed = study->samples->joint;
    else if (!ht_cameras_plan(study, settings, progress, outcomes, error) ||
             (!ht_starts_plan(study, settings, progress, outcomes, error) &&
              !ht_problems_pass(problems, 0, error)) ||
             (!ht_cameras_try(outcomes, settings, error) && !ht_problems_pass(problems, 0, error)))
        return NULL;
    if (!ht_length_unit_plan(study, settings, error) && !ht_problems_pass(problems, 0, error))
        return NULL;
    if (ht_features_need_screen(&settings->features) &&
        !check_screen(study, settings, outcomes, error))
        return NULL;
    if (!ht_joints_are_several(settings->joint))
        settings->joint = settings->analysed;
    return g_steal_pointer(&outcomes);
}
