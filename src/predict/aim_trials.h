/* The trials of a study of targets, and their windows. */
#ifndef HT_PREDICT_AIM_TRIALS_H
#define HT_PREDICT_AIM_TRIALS_H

#include "core/work.h"
#include "predict/aim_duel.h"

typedef struct {
    size_t row; /* of the table of trials */
    int user, chosen;
    double selection_seconds; /* since the targets appeared */
    /* Its rows end the margin before the selection, so that no window can read further. */
    ht_aim_history history;
    int *places; /* per target: how many lay before it, along the line on which they appeared */
} ht_aim_trial;

typedef struct {
    ht_aim_trial *list;
    size_t count;
    int user_count;
    bool has_radii;
    bool origin_is_absent;       /* since no chosen target is ever at 0, 0, 0 */
    const ht_skeleton *skeleton; /* the head, the hand, then the targets */
    ht_aim_settings settings;    /* with its cues settled */
    ht_work_settings work;
} ht_aim_trials;

/* A contest for each trial. Free the result with g_free. */
ht_aim_contest *ht_aim_contests(const ht_aim_trials *trials, ht_aim_window window);

/* Deals the trials that `is_used` into up to `most` folds, and gives the others -1. Participants
 * stay whole, unless there is only one. Gives the number of folds. */
int ht_aim_deal(const ht_aim_trials *trials, const bool *is_used, int most, int *folds);

/* The window that was asked for, or else the best by cross-validation of the trials that `is_used`.
 * No other trial is read. */
ht_aim_window ht_aim_choose_window(const ht_aim_trials *trials, const bool *is_used);

/* The bins between the times at which accuracy is measured, and the last such time. */
typedef struct {
    int stride, last_end;
} ht_aim_timeline;
ht_aim_timeline ht_aim_timeline_of(const ht_aim_trials *trials);

ht_aim_guess ht_aim_guess_by(const ht_c45 *tree, unsigned set, const ht_aim_contest *contest);

#endif
