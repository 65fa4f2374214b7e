/* Held-out predictions of grasps, and how good they are beside a trivial baseline. */
#ifndef HT_PREDICT_SCORING_H
#define HT_PREDICT_SCORING_H

#include "predict/predictor.h"
#include "predict/splits.h"
#include "stats/distributions.h"
#include "stats/moments.h"

/* Outputs that are scored together. Numbers score their error: the distance between prediction and
 * truth, averaged over points of `axes` outputs. Labels score 1 if all are right, and else 0. */
typedef struct {
    const char *name;
    size_t first, count, axes;
    bool is_label, in_seconds;
    const char *length_unit; /* of the study; "units" if it states none */
} ht_measure;

/* What was asked for, and then what else the models give. The caller frees the array. */
GArray *ht_grasp_measures(const ht_grasp_examples *examples);

double ht_measure_score(const ht_measure *measure, const double *predicted, const double *truth);

/* By how much `score` is better than `mark`. */
static inline double ht_measure_gain(const ht_measure *measure, double score, double mark) {
    return measure->is_label ? score - mark : mark - score;
}

/* The 95% interval of the mean; NaN with fewer than two values. */
ht_bounds ht_mean_bounds(const ht_moments *moments);

/* All with a row for each of the examples. */
typedef struct {
    const ht_grasp_examples *examples;
    ht_grasp_predictions *predictions;
    ht_matrix *baseline;
} ht_held_out;

ht_held_out ht_held_out_make(const ht_grasp_examples *examples);
void ht_held_out_clear(ht_held_out *held_out);

/* Fills the rows of `chosen`. Threads may fill different rows at once. */
void ht_held_out_predict(const ht_held_out *held_out, const ht_grasp_model *model,
                         const ht_grasp_selection *chosen, int threads);
void ht_held_out_keep(const ht_held_out *held_out, const ht_grasp_predictions *made,
                      const ht_grasp_selection *chosen);

/* The same for the baseline: the median of `training`, or its commonest classes. For a place, it is
 * that nothing moves any more, if that does better in `training`. */
void ht_held_out_guess(const ht_held_out *held_out, const ht_grasp_selection *training,
                       const ht_grasp_selection *chosen);

/* Plain means over some windows. */
typedef struct {
    size_t windows, trials;
    double score, baseline;
    double coverage; /* of single outputs; NaN without intervals */
    double width;    /* of an interval, or the number of classes in a set */
    double answered; /* the share for which a stream would give its numbers */
} ht_tally;

/* The tallies of the examples with each key below `key_count`; others are passed over. The caller
 * frees them. */
ht_tally *ht_tallies_by(const ht_held_out *held_out, const ht_measure *measure, const int *keys,
                        int key_count);

typedef struct {
    ht_tally headline; /* of the windows that count; for labels, of each reach's last */
    ht_tally all;      /* of the windows that count */
    ht_tally *users;   /* as `headline`, by the users' numbers */
    double user_deviation, user_least, user_most;
    double chance; /* for labels */
    /* How much better than the baseline, and than chance, it is: a 95% interval over users if they
     * were held out, and else over trials. NaN with fewer than two. */
    ht_bounds gain;
} ht_grasp_score;

/* Of the examples that are `chosen` (NULL: all). The caller frees `users`. */
ht_grasp_score ht_grasp_score_of(const ht_held_out *held_out, const ht_measure *measure,
                                 const bool *chosen, bool over_users);

#endif
