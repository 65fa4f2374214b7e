/* A saved model of targets: a tree for each stage of a trial, over a window that slides. */
#ifndef HT_PREDICT_AIM_MODEL_H
#define HT_PREDICT_AIM_MODEL_H

#include "predict/aim_assessment.h"

/* The targets of a window, summed up for telling whether it is like those of training. */
typedef struct {
    double alignment, distance, radius; /* the greatest of each */
} ht_aim_scene;

ht_aim_scene ht_aim_scene_of(const ht_aim_cues *cues, int count);

typedef struct {
    int end; /* the bin from which on it serves */
    ht_c45 *tree;
} ht_aim_stage;

struct ht_target_model {
    int forward, window_bins;
    unsigned cues;
    bool is_simulated, beats_baselines;
    bool origin_is_absent;  /* in tables of samples, as in those of training */
    ht_aim_scene low, high; /* the range in training */
    ht_aim_stage *stages;
    size_t stage_count;
};
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_target_model, ht_target_model_free)

/* One of its stages has the assessment's window and main tree. */
ht_target_model *ht_aim_model_fit(const ht_aim_assessment *assessment, bool is_simulated);

/* The caller frees it. */
GString *ht_aim_model_text(const ht_target_model *model);

#endif
