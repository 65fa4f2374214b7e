#include "pipeline/settings.h"

#include "datasets/folder.h"
#include "datasets/trials.h"
#include "kinematics/vertical.h"
#include "pipeline/clips/clip_edits.h"
#include "pipeline/output/output.h"
#include "pipeline/presets.h"
#include "pipeline/tracking/workers.h"
#include "pipeline/trials/length_unit.h"

#include <math.h>

static const ht_option preset_options[] = {
    {"preset", "NAME", "a set of options to start from; those that you give override it",
     HT_OPTION_TEXT, offsetof(ht_settings, preset), .choice = ht_preset_choice},
    {0},
};

static const ht_option joint_options[] = {
    {"joint", "NAME",
     "the point to analyse (default: the only one, else index_tip); for the hand tracker also "
     "several, as A,B, or all",
     HT_OPTION_TEXT, .offset = offsetof(ht_settings, joint)},
    {0},
};

static const ht_option calibration_options[] = {
    {"calibration", "FILE", "the cameras' calibration, for the trials that name none",
     HT_OPTION_TEXT, .offset = offsetof(ht_settings, calibration)},
    {0},
};

static const ht_option unit_options[] = {
    {"length-unit", "UNIT", "the unit that a study's samples are in", HT_OPTION_TEXT,
     offsetof(ht_settings, stated_unit), .choice = ht_stated_unit_choice},
    {0},
};

static const ht_option simulated_options[] = {
    {"simulated", NULL, "mark the results as those of simulated data", HT_OPTION_FLAG,
     .offset = offsetof(ht_settings, simulated)},
    {0},
};

static const ht_option watch_options[] = {
    {"patience", "SECONDS", "fail a clip whose decoder makes no progress for this long",
     HT_OPTION_NUMBER, offsetof(ht_settings, patience_seconds), .minimum = 0.1, .maximum = 1e6},
    {0},
};

ht_settings ht_settings_defaults(void) {
    return (ht_settings){
        .clip = {.request = ht_track_request_defaults(),
                 .tracker = ht_tracker_defaults(),
                 .video = ht_video_defaults(),
                 .start = ht_start_defaults()},
        .triangulation = ht_triangulation_defaults(),
        .overlay = ht_overlay_defaults(),
        .smoothing = ht_smooth_defaults(),
        .segmenting = ht_segment_defaults(),
        .splitting = ht_split_defaults(),
        .features = ht_feature_defaults(),
        .screen = ht_screen_defaults(),
        .subpaths = ht_subpath_defaults(),
        .evaluation = ht_evaluation_defaults(),
        .embedding = ht_embedding_defaults(),
        .exports = {.workbook = "auto"},
        .aim = ht_aim_defaults(),
        .grasp = ht_grasp_defaults(),
        .protocol = ht_grasp_protocol_defaults(),
        .endurance = HT_ENDURANCE_DEFAULTS,
        .menu = ht_menu_defaults(),
        .batch = ht_batch_defaults(),
        .work = ht_work_defaults(),
        .patience_seconds = HT_USUAL_PATIENCE_SECONDS,
    };
}

ht_setting_groups ht_settings_groups(ht_settings *settings, unsigned stages) {
    const struct {
        unsigned stage;
        ht_option_group group;
    } all[] = {
        {HT_STAGE_CLASSIFY, {ht_column_options, &settings->columns}},
        {HT_STAGE_FITTS, {ht_fitts_options, &settings->fitts}},
        {HT_STAGE_ARM, {ht_endurance_options, &settings->endurance}},
        {HT_STAGE_FITTS | HT_STAGE_ARM, {ht_vertical_options, &settings->up}},
        {HT_STAGE_RUN | HT_STAGE_SUBMIT, {ht_dry_run_options, &settings->batch}},
        {HT_STAGE_RUN, {ht_shard_options, &settings->batch}},
        {HT_STAGE_SUBMIT, {ht_slurm_options, &settings->batch}},
        {HT_STAGE_SMOOTH | HT_STAGE_CLASSIFY | HT_STAGE_GRASP, {preset_options, settings}},
        {HT_STAGE_AIM, {ht_aim_options, &settings->aim}},
        {HT_STAGE_GRASP, {ht_grasp_options, &settings->grasp}},
        {HT_STAGE_ASSESS, {ht_grasp_protocol_options, &settings->protocol}},
        {HT_STAGE_GRASP, {ht_front_end_options, &settings->grasp.front}},
        {HT_STAGE_TRACK, {ht_track_request_options, &settings->clip.request}},
        {HT_STAGE_TRACK, {ht_start_options, &settings->clip.start}},
        {HT_STAGE_TRACK, {ht_video_options, &settings->clip.video}},
        {HT_STAGE_TRACK, {ht_tracker_options, &settings->clip.tracker}},
        {HT_STAGE_TRACK, {ht_hand_options, &settings->clip.tracker.hands}},
        {HT_STAGE_PLACE, {calibration_options, settings}},
        {HT_STAGE_PLACE, {ht_triangulation_options, &settings->triangulation}},
        {HT_STAGE_PLACE | HT_STAGE_GRASP | HT_STAGE_ADAPT | HT_STAGE_FITTS | HT_STAGE_ARM,
         {unit_options, settings}},
        {HT_STAGE_OVERLAY, {ht_correction_options, &settings->corrections}},
        {HT_STAGE_OVERLAY, {ht_overlay_options, &settings->overlay}},
        {HT_STAGE_TRACK | HT_STAGE_SMOOTH, {joint_options, settings}},
        {HT_STAGE_SMOOTH | HT_STAGE_ARM, {ht_smooth_options, &settings->smoothing}},
        {HT_STAGE_SEGMENT, {ht_segment_options, &settings->segmenting}},
        {HT_STAGE_SPLIT, {ht_split_options, &settings->splitting}},
        {HT_STAGE_SEGMENT, {ht_feature_options, &settings->features}},
        {HT_STAGE_SCREEN, {ht_screen_options, &settings->screen}},
        {HT_STAGE_CLASSIFY, {ht_evaluation_options, &settings->evaluation}},
        {HT_STAGE_CLASSIFY | HT_STAGE_GRASP, {ht_model_options, &settings->evaluation.model}},
        {HT_STAGE_PATHS, {ht_subpath_options, &settings->subpaths}},
        {HT_STAGE_CLASSIFY | HT_STAGE_ASSESS, {ht_embedding_options, &settings->embedding}},
        {HT_STAGE_CLASSIFY | HT_STAGE_ASSESS | HT_STAGE_AIM_ASSESS | HT_STAGE_FITTS,
         {ht_export_options, &settings->exports}},
        {HT_STAGE_CLASSIFY | HT_STAGE_ASSESS | HT_STAGE_AIM | HT_STAGE_FITTS | HT_STAGE_MENU,
         {simulated_options, settings}},
        {HT_STAGE_GRASP, {ht_lstm_options, &settings->evaluation.model}},
        {HT_STAGE_GRASP, {ht_fit_options, &settings->evaluation.model}},
        {HT_STAGE_ADAPT, {ht_grasp_adapt_options, &settings->grasp}},
        {HT_STAGE_MENU, {ht_menu_options, &settings->menu}},
        {HT_STAGE_MENU, {ht_meaning_options, &settings->menu.meaning}},
        {HT_STAGE_WATCH, {watch_options, settings}},
        {HT_STAGE_WORK, {ht_work_options, &settings->work}},
    };
    ht_setting_groups groups = {0};
    G_STATIC_ASSERT(G_N_ELEMENTS(all) < G_N_ELEMENTS(groups.list));
    for (size_t i = 0, count = 0; i < G_N_ELEMENTS(all); i++)
        if (all[i].stage & stages)
            groups.list[count++] = all[i].group;
    return groups;
}

static bool apply_layer(ht_settings *settings, ht_settings_override override, void *context,
                        ht_error *error) {
    ht_settings given = ht_settings_defaults();
    given.problems = settings->problems;
    given.smoothing.window_ms = NAN;
    given.smoothing.filter = NULL;
    if (!override(context, &given, error))
        return false;
    /* Where two options say one thing in different ways, giving either overrules both. */
    if (given.clip.request.point_count > 0)
        settings->clip.request.point_count = 0;
    ht_smooth_overrule(&settings->smoothing, &given.smoothing);
    if (!isnan(given.segmenting.threshold_percent) || !isnan(given.segmenting.threshold_speed))
        settings->segmenting.threshold_percent = settings->segmenting.threshold_speed = NAN;
    return override(context, settings, error);
}

static bool load_study_file(void *study, ht_settings *settings, ht_error *error) {
    settings->simulated |= study && ht_output_is_simulated(study);
    if (!study)
        return true;
    if (!ht_study_load_settings(study, ht_settings_groups(settings, HT_STAGES_OF_STUDIES).list,
                                settings->problems, error))
        return false;
    const char **paths[] = {&settings->calibration, &settings->menu.meaning.vectors};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autoptr(ht_study_files) files = *paths[i] ? ht_study_files_find(study, error) : NULL;
        g_autofree char *path = files ? ht_cell_path(files->folder, *paths[i]) : NULL;
        *paths[i] = g_intern_string(path);
    }
    return true;
}

bool ht_settings_for_study(ht_settings *settings, const char *study, unsigned stages,
                           ht_settings_override override, void *context, ht_error *error) {
    return ht_settings_for_check(settings, study, stages, override, context, NULL, error);
}

bool ht_settings_for_check(ht_settings *settings, const char *study, unsigned stages,
                           ht_settings_override override, void *context, ht_problems *problems,
                           ht_error *error) {
    *settings = ht_settings_defaults();
    settings->problems = problems;
    ht_settings given = *settings, stored = *settings;
    bool is_for_grasps = stages & (HT_STAGE_GRASP | HT_STAGE_ADAPT);
    if (!override(context, &given, error) ||
        !ht_preset_check_use(given.preset, is_for_grasps, error) ||
        !load_study_file((void *)study, &stored, error))
        return false;
    /* One study.ini serves all commands, so the preset of another is no error there. */
    if (!ht_preset_suits(stored.preset, is_for_grasps))
        stored.preset = NULL;
    const char *preset = given.preset ? given.preset : stored.preset;
    const char *target = given.grasp.target ? given.grasp.target : stored.grasp.target;
    if ((preset &&
         !ht_preset_apply(preset, target, ht_settings_groups(settings, HT_STAGES_OF_STUDIES).list,
                          error)) ||
        !apply_layer(settings, load_study_file, (void *)study, error))
        return false;
    settings->preset = preset;
    return apply_layer(settings, override, context, error) &&
           (ht_smooth_check(&settings->smoothing, error) || ht_problems_pass(problems, 0, error));
}
