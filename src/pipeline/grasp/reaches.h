/* A study's trials as reaches for the grasp models. */
#ifndef HT_PIPELINE_GRASP_REACHES_H
#define HT_PIPELINE_GRASP_REACHES_H

#include "datasets/study.h"
#include "pipeline/settings.h"
#include "pipeline/trials/outcome.h"
#include "predict/reaches.h"

typedef struct {
    ht_study *study;
    ht_grasp_reaches reaches;          /* the trials that can be used */
    GArray *outcomes;                  /* an ht_outcome for each row of the study's table */
    size_t found_onsets, found_grasps; /* times that were found from the motion */
} ht_study_reaches;

/* Loads the trials that have the labels of `settings->grasp.target`, and notes each trial that is
 * left out. Fails when none is left. */
ht_study_reaches *ht_study_reaches_load(const char *path, const ht_settings *settings,
                                        const ht_progress *progress, ht_error *error);
/* The same for adapting `model`, of the settings' participant if they name one. Fails if it has
 * another unit. */
ht_study_reaches *ht_study_reaches_load_for(const char *path, const ht_grasp_model *model,
                                            const ht_settings *settings,
                                            const ht_progress *progress, ht_error *error);
void ht_study_reaches_free(ht_study_reaches *loaded);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_study_reaches, ht_study_reaches_free)

#endif
