/* A study of target selection, read into trials that a tree can learn from. */
#ifndef HT_PIPELINE_TARGET_STUDY_H
#define HT_PIPELINE_TARGET_STUDY_H

#include "datasets/study.h"
#include "pipeline/settings.h"
#include "predict/aim_trials.h"

typedef struct {
    ht_study *study;
    GArray *outcomes; /* a row a trial */
    ht_aim_trials trials;
    bool has_met_origin; /* a target was taken as absent for being there */
} ht_aim_study;

ht_aim_study *ht_aim_study_load(const char *path, const ht_settings *settings,
                                const ht_progress *progress, ht_error *error);
void ht_aim_study_free(ht_aim_study *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_aim_study, ht_aim_study_free)

#endif
