/* Every setting of the pipeline in one place, since a study.ini may hold any of them. */
#ifndef HT_PIPELINE_SETTINGS_H
#define HT_PIPELINE_SETTINGS_H

#include "classifiers/embedding.h"
#include "filters/smooth.h"
#include "geometry/triangulation.h"
#include "kinematics/features.h"
#include "kinematics/split.h"
#include "overlay/overlay.h"
#include "pipeline/analysis/labelled.h"
#include "pipeline/batch/batch.h"
#include "pipeline/cameras/screens.h"
#include "pipeline/clips/clip.h"
#include "pipeline/effort/effort_settings.h"
#include "pipeline/output/exports.h"
#include "predict/aim_settings.h"
#include "predict/menu/settings.h"
#include "predict/protocol.h"
#include "predict/settings.h"
#include "subpaths/subpaths.h"

typedef struct ht_cache ht_cache;

typedef struct {
    const char *preset; /* NULL if none was named */
    ht_column_settings columns;
    bool simulated;
    ht_clip_settings clip;
    const char *calibration; /* for the rows that name none */
    ht_triangulation_settings triangulation;
    const char *stated_unit; /* the option, for samples */
    const char *length_unit; /* what a study's plan found; see pipeline/trials/length_unit.h */
    ht_overlay_settings overlay;
    const char *corrections; /* for one clip; a study has its own */
    const char *joint;       /* the option; see pipeline/clips/joints.h */
    const char *analysed;    /* the point that a study's plan chose, if it has a name */
    ht_smooth_settings smoothing;
    ht_segment_settings segmenting;
    ht_split_settings splitting;
    ht_feature_settings features;
    ht_screen_settings screen;
    bool keeps_displacements; /* no option: set when a model reads them */
    ht_subpath_settings subpaths;
    ht_evaluation_settings evaluation;
    ht_embedding_settings embedding;
    ht_export_settings exports;
    ht_aim_settings aim;
    ht_grasp_settings grasp;
    ht_grasp_protocol protocol;
    ht_fitts_settings fitts;
    ht_endurance_settings endurance;
    const char *up;
    ht_menu_settings menu;
    ht_work_settings work;
    ht_batch_settings batch;
    double patience_seconds;
    ht_problems *problems; /* no option: NULL, unless checks are to go on past a problem */
    ht_cache *cache;       /* no option: where a run keeps its tracks; else NULL */
} ht_settings;

/* A command takes the options of the stages that it runs. */
enum {
    HT_STAGE_TRACK = 1 << 0,
    HT_STAGE_SMOOTH = 1 << 1,
    HT_STAGE_SEGMENT = 1 << 2,
    HT_STAGE_CLASSIFY = 1 << 3,
    HT_STAGE_WORK = 1 << 4,    /* --threads and --seed */
    HT_STAGE_OVERLAY = 1 << 5, /* for one clip, so no part of a study */
    HT_STAGE_SPLIT = 1 << 6,
    HT_STAGE_SCREEN = 1 << 7,  /* a study's own set-up, which no model carries along */
    HT_STAGE_PATHS = 1 << 8,   /* what needs the movements themselves, not only their features */
    HT_STAGE_GRASP = 1 << 9,   /* making a grasp model */
    HT_STAGE_ADAPT = 1 << 10,  /* adapting one */
    HT_STAGE_ASSESS = 1 << 11, /* evaluating one */
    HT_STAGE_PLACE = 1 << 12,  /* from pixels to lengths */
    HT_STAGE_MENU = 1 << 18,   /* making a model of menu tasks */
    HT_STAGE_RUN = 1 << 20,    /* how `run` goes about it, which changes no result */
    HT_STAGE_SUBMIT = 1 << 21,
    HT_STAGE_AIM = 1 << 24, /* making a model of targets */
    HT_STAGE_AIM_ASSESS = 1 << 25,
    HT_STAGE_WATCH = 1 << 22, /* over the workers, which changes no result either */
    HT_STAGE_FITTS = 1 << 27,
    HT_STAGE_ARM = 1 << 26,
    HT_STAGES_TO_FEATURES = HT_STAGE_TRACK | HT_STAGE_PLACE | HT_STAGE_SMOOTH | HT_STAGE_SEGMENT |
                            HT_STAGE_SPLIT | HT_STAGE_SCREEN,
    HT_STAGES_ALL = HT_STAGES_TO_FEATURES | HT_STAGE_PATHS | HT_STAGE_CLASSIFY | HT_STAGE_WORK,
    HT_STAGES_OF_STUDIES = ~HT_STAGE_OVERLAY, /* whatever a study.ini may hold */
};

typedef struct {
    ht_option_group list[48];
} ht_setting_groups;

ht_settings ht_settings_defaults(void);
ht_setting_groups ht_settings_groups(ht_settings *settings, unsigned stages);

/* `grasp` with the options of the models, which it shares with `classify`. */
static inline ht_grasp_settings ht_settings_grasp(const ht_settings *settings) {
    ht_grasp_settings grasp = settings->grasp;
    grasp.learner = settings->evaluation.model;
    return grasp;
}

/* Sets the options that the caller was given. */
typedef bool (*ht_settings_override)(void *context, ht_settings *settings, ht_error *error);

/* The defaults, a preset, the study's study.ini and the caller's options, each over the last.
 * `study` may be NULL. `stages` are the caller's, and tell which presets are for it. */
bool ht_settings_for_study(ht_settings *settings, const char *study, unsigned stages,
                           ht_settings_override override, void *context, ht_error *error);

/* The same, but bad options go into `problems` unless that is NULL, and the settings keep it. */
bool ht_settings_for_check(ht_settings *settings, const char *study, unsigned stages,
                           ht_settings_override override, void *context, ht_problems *problems,
                           ht_error *error);

#endif
