#include "tests/report/made_up_study.h"

#include <math.h>

static const char *const feature_names[] = {"grip <i>", "minVel", "reactTime"};
static const char *const participants[] = {"ann", "bo", "cy", "di"};

static void make_trial(made_up_study *study, size_t index, const char *const *names, size_t count) {
    int condition = (int)(index % count), participant = (int)(index / count % 4);
    double spread = 4 * participant - 6;
    ht_movement_summary *movement = &study->movements[index];
    *movement = (ht_movement_summary){.axes = 2,
                                      .duration_seconds = 0.5 + spread / 100,
                                      .step_seconds = 0.002,
                                      .rate_hz = 500,
                                      .sample_count = 250,
                                      .bridged_count = 5 * condition};
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        double share = point / (HT_CURVE_POINTS - 1.0);
        movement->position[0][point] = (float)(100 + 400 * share);
        movement->position[1][point] = (float)(400 + (spread - 100 - 20 * condition) * share);
        movement->position[2][point] = (float)(50 * share);
        movement->speed[point] = (float)((1000 + 100 * condition + spread) * sin(G_PI * share));
    }
    study->trials[index] = (ht_report_trial){.participant = participants[participant],
                                             .condition = names[condition],
                                             .clock = participant ? "timestamps" : "--fps",
                                             .frames_per_second = 500,
                                             .frames = {400, .lost = 8 * condition},
                                             .movement = movement};
    study->classes[index] = condition;
    study->groups[index] = participant;
    HT_AT(study->features, index, 1) = 50 - condition + spread;
    HT_AT(study->features, index, 2) = 0.2 + 0.05 * condition + spread / 1000;
}

static void make_evaluation(made_up_study *study, int count, int trials_each) {
    double chance = 1.0 / count;
    study->models[0] = (ht_model_score){"svm",
                                        "SVM",
                                        chance,
                                        chance,
                                        1,
                                        199,
                                        g_new0(int, count *count),
                                        .predicts_one_class = true};
    study->models[1] = (ht_model_score){
        "forest", "random forest", 1, 1, 0.005, 199, .confusion = g_new0(int, count *count)};
    study->models[0].chain = study->models[1].chain = (ht_chain){.name = "standard"};
    study->models[1].corrected_p_value = 0.01;
    study->models[1].balanced_bounds = (ht_bounds){0.8, 1};
    study->models[1].accuracy_bounds = (ht_bounds){0.7, 0.95};
    study->importance[0] = (ht_feature_importance){2, 0.3, 0.1, .cluster = 1};
    study->importance[1] = (ht_feature_importance){1, 0.1, 0.05, .cluster = 1};
    study->importance[2] = (ht_feature_importance){0, .unused = true};
    study->evaluation = (ht_evaluation){.verdict = HT_VERDICT_TOLD_APART,
                                        .p_value = 0.01,
                                        .permutations = 199,
                                        .rows = study->features->rows,
                                        .class_count = count,
                                        .class_trials = g_new(int, count),
                                        .chance = chance,
                                        .majority = chance,
                                        .group_count = 4,
                                        .fold_count = 4,
                                        .model_count = 2,
                                        .best_model = 1,
                                        .chain_count = 1,
                                        .models = study->models,
                                        .feature_count = 3,
                                        .importance = study->importance};
    for (int i = 0; i < count; i++) {
        study->evaluation.class_trials[i] = trials_each;
        study->models[0].confusion[i * count] = trials_each;
        study->models[1].confusion[i * count + i] = trials_each;
    }
}

made_up_study *made_up_study_new(const char *const *names, int trials_each) {
    int count = (int)g_strv_length((char **)names);
    size_t rows = (size_t)count * trials_each;
    made_up_study *study = g_new0(made_up_study, 1);
    study->trials = g_new(ht_report_trial, rows);
    study->movements = g_new(ht_movement_summary, rows);
    study->features = ht_matrix_new(rows, 3);
    study->classes = g_new(int, rows);
    study->groups = g_new(int, rows);
    for (size_t i = 0; i < rows; i++)
        make_trial(study, i, names, count);
    make_evaluation(study, count, trials_each);
    study->table = (ht_labelled_rows){study->features, feature_names, study->classes,       count,
                                      names,           study->groups, .label_name = "depth"};
    study->smoothing = ht_smooth_defaults();
    study->segmenting = ht_segment_defaults();
    study->input = (ht_report_input){.title = "made up",
                                     .in_video_pixels = true,
                                     .trials = study->trials,
                                     .trial_count = rows,
                                     .label_name = "depth",
                                     .evaluation = &study->evaluation,
                                     .table = &study->table,
                                     .smoothing = &study->smoothing,
                                     .segmenting = &study->segmenting};
    return study;
}

void made_up_study_free(made_up_study *study) {
    void *owned[] = {study->trials,
                     study->movements,
                     study->features,
                     study->classes,
                     study->groups,
                     study->evaluation.class_trials,
                     study->models[0].confusion,
                     study->models[1].confusion,
                     study};
    for (size_t i = 0; i < G_N_ELEMENTS(owned); i++)
        g_free(owned[i]);
}
