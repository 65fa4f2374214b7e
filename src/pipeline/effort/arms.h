/* Which joints of a study are the arm, and whose body it is. */
#ifndef HT_PIPELINE_EFFORT_ARMS_H
#define HT_PIPELINE_EFFORT_ARMS_H

#include "datasets/study.h"
#include "kinematics/endurance.h"
#include "pipeline/effort/effort_settings.h"

/* Indices into the skeleton; -1 for no wrist. */
typedef struct {
    int shoulder, elbow, wrist, hand;
} ht_arm;

/* `option` is that of --arm, or NULL. */
bool ht_arm_find(const ht_skeleton *skeleton, const char *option, ht_arm *arm, ht_error *error);

/* A study with the joints that this finds, and perhaps others. */
ht_study *ht_arm_study_read(const char *path, const char *option, const ht_progress *progress,
                            ht_error *error);

/* A row's own cells go before the options. `is_assumed` is set if nothing says whose it is. */
bool ht_body_of_row(const ht_table *table, size_t row, const ht_endurance_settings *settings,
                    ht_body *body, bool *is_assumed, ht_error *error);

#endif
