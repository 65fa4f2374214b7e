/* What every part of the report needs to know about its input, worked out once. */
#ifndef HT_REPORT_OVERVIEW_H
#define HT_REPORT_OVERVIEW_H

#include "kinematics/features.h"
#include "plot/palette.h"
#include "report/report.h"

typedef struct {
    const char *name;
    bool is_rest;    /* holds the trials with no value of the label: all of them, without a label */
    int class_index; /* in the evaluation; -1 if it took no part */
    size_t used, left_out;
    ht_pen pen;
} ht_condition;

typedef struct {
    const ht_report_input *input;
    ht_condition *conditions; /* numbers in rising order, other names in that of their bytes */
    size_t condition_count;
    size_t longest_name;      /* in characters */
    bool ordered;             /* all the label's values are numbers */
    size_t *condition_of;     /* per trial */
    size_t used, left_out;    /* trials */
    size_t movement_count;    /* used trials that have a movement */
    size_t participant_count; /* with a used trial */
    const char *length_unit;
    const ht_placement *placement; /* of a used trial, for what all have in common; or NULL */
    const char *group_column;      /* what was held out in place of participants, or NULL */
    const char *group_noun;        /* "participant", or else "group" */
} ht_overview;

ht_overview *ht_overview_new(const ht_report_input *input);
void ht_overview_free(ht_overview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_overview, ht_overview_free)

/* What was held out whole. Needs an evaluation. */
static inline const char *ht_held_out_noun(const ht_overview *overview) {
    return overview->input->evaluation->design == HT_DESIGN_ONE_GROUP ? "trial"
                                                                      : overview->group_noun;
}

/* Such names have an order, which their colours follow. */
bool ht_all_numbers(const char *const *names, size_t count);

/* NULL for a trial that was left out. */
static inline const ht_movement_summary *ht_used_movement(const ht_report_trial *trial) {
    return trial->left_out ? NULL : trial->movement;
}

/* The measured feature that a column of this name holds, or NULL. */
const ht_feature *ht_measured_feature(const ht_report_input *input, const char *name);

/* The feature's caution as it holds for these data, or NULL. `feature` may be NULL. */
const char *ht_caution(const ht_report_input *input, const ht_feature *feature);

#endif
