/* A report's input with known values, for tests to alter. Trial i has condition c = i % conditions
 * and belongs to participant (i / conditions) % 4. Its path runs from (100, 400) to
 * (500, 300 - 20 c + spread), where spread is -6, -2, 2 or 6 by participant, and its speed peaks at
 * 1000 + 100 c + spread. reactTime is 0.2 + 0.05 c + spread / 1000 and ranks first; minVel is
 * 50 - c + spread and ranks second; "grip <i>" is constant. The forest gets every trial right, and
 * the SVM always names the first condition. */
#ifndef HT_TESTS_MADE_UP_STUDY_H
#define HT_TESTS_MADE_UP_STUDY_H

#include "report/report.h"

typedef struct {
    ht_report_input input;
    ht_report_trial *trials;
    ht_movement_summary *movements;
    ht_matrix *features;
    int *classes, *groups;
    ht_labelled_rows table;
    ht_evaluation evaluation;
    ht_model_score models[2];
    ht_feature_importance importance[3];
    ht_smooth_settings smoothing;
    ht_segment_settings segmenting;
} made_up_study;

/* `names` ends with NULL, and is borrowed. */
made_up_study *made_up_study_new(const char *const *names, int trials_each);
void made_up_study_free(made_up_study *study);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(made_up_study, made_up_study_free)

#endif
