/* Can the classes be told apart, how well, and by which features? Cross-validates each candidate, a
 * chain of transforms with a model, with whole groups (participants) held out, and tests the scores
 * against shuffled labels. docs/classification.md gives the method. */
#ifndef HT_CLASSIFIERS_EVALUATE_H
#define HT_CLASSIFIERS_EVALUATE_H

#include "classifiers/model.h"
#include "classifiers/transform.h"
#include "core/progress.h"
#include "core/work.h"
#include "stats/distributions.h"

#define HT_SIGNIFICANCE_LEVEL 0.05

enum {
    /* A verdict needs two classes of this many trials: with five, even a class that is always
     * recognised has a 95% interval that reaches below one half. */
    HT_MIN_CLASS_TRIALS = 6,
    HT_MAX_PAIRED_CLASSES = 12,
    HT_INNER_FOLDS = 3, /* of tuning */
};

typedef struct {
    const char *models;          /* names, separated by commas */
    const char *transforms;      /* chains, separated by commas */
    const char *pair_transforms; /* NULL for the same */
    bool pairs, tune;
    double test_share; /* of the trials, for one further split that ignores groups; 0 for none */
    int permutations;  /* the most shuffles; 0 for no test */
    int folds;         /* 0 for one per group */
    ht_model_settings model; /* has its own table, ht_model_options */
} ht_evaluation_settings;

ht_evaluation_settings ht_evaluation_defaults(void);
extern const ht_option ht_evaluation_options[];

/* Finds usage errors before any long work. ht_evaluate checks too. */
bool ht_evaluation_check(const ht_evaluation_settings *settings, ht_error *error);

/* The name of the first of the models that reads sequences, or NULL. */
const char *ht_evaluation_sequence_model(const ht_evaluation_settings *settings);

/* All borrowed. The names serve only for messages. */
typedef struct {
    const ht_matrix *features; /* a row a trial; NaN for missing */
    const char *const *feature_names;
    const int *classes; /* per row, from 0 to class_count - 1; a class may have no rows */
    int class_count;
    const char *const *class_names;
    const int *groups; /* per row, any numbers from 0 up; NULL when all rows are one group */
    const char *label_name;
    const ht_matrix *const *sequences; /* per row, for the models that read them; or NULL */
    const int *recordings; /* per row, any numbers, for trials that were cut from one; or NULL */
} ht_labelled_rows;

/* On the test trials of the split that ignores groups. */
typedef struct {
    double accuracy, balanced_accuracy;
    bool predicts_one_class;
} ht_split_score;

/* Of one candidate. */
typedef struct {
    const char *name;  /* the model's, as in `models`; static text */
    const char *title; /* for readers: "random forest"; static text */
    double accuracy;
    double balanced_accuracy; /* the mean of the classes' recalls; this is what is tested */
    double p_value;           /* of this candidate alone; never 0; NaN when there was no test */
    int permutations;         /* the shuffles behind p_value */
    int *confusion;           /* [true class * class_count + predicted class] */
    int *predictions;         /* per row, made while the row was held out */
    bool predicts_one_class;
    bool predicts_nearly_one_class; /* names the others under a tenth as often as they occur */
    bool subsampled; /* trained on a sample of each training fold, which was too large for it */

    double corrected_p_value; /* for all the candidates, and in a pair for all the pairs too */
    ht_bounds accuracy_bounds, balanced_bounds;
    ht_split_score split;

    ht_chain chain;
    ht_model_settings settings;       /* to fit all rows with: as given, or tuned on all rows */
    ht_model_settings *fold_settings; /* as tuned in each fold; NULL without tuning */
} ht_model_score;

/* Losses are falls in a model's support for the true class (0 to 1, classes weighted
 * equally) when values of held-out rows are shuffled. */
typedef struct {
    size_t feature;    /* column of the input */
    double importance; /* the mean of `alone` and `with_cluster` */
    double spread;     /* its standard deviation over the folds */
    double alone;
    double with_cluster; /* shuffled together with the features that it is correlated with */
    size_t cluster;      /* the first column of those; `feature` itself when there are none */
    double impurity; /* the forest's own importance, summing to 1; NaN without a forest that sees
                        the features one by one */
    bool unused;     /* constant or always missing */
} ht_feature_importance;

typedef enum {
    HT_DESIGN_WITHIN_GROUPS,  /* groups held out; labels shuffled within each group */
    HT_DESIGN_BETWEEN_GROUPS, /* each group has one class: groups held out, and shuffled whole */
    HT_DESIGN_ONE_GROUP,      /* trials held out and shuffled: says nothing about other people */
} ht_design;

/* Trials that were made in one go are more alike than others, so their labels are shuffled as one.
 */
typedef enum {
    HT_BLOCKS_NONE,
    HT_BLOCKS_RECORDINGS,
    HT_BLOCKS_RUNS,         /* of rows of one class */
    HT_BLOCKS_TOO_FEW_RUNS, /* there are such runs, but single trials were shuffled */
} ht_blocking;

typedef enum {
    HT_VERDICT_TOLD_APART,
    HT_VERDICT_NOTHING_FOUND,
    HT_VERDICT_TOO_FEW,  /* see `shortage`; there are scores, but no p-values */
    HT_VERDICT_UNTESTED, /* too few permutations were asked for to reach significance */
} ht_verdict;

typedef enum {
    HT_SHORTAGE_NONE,
    HT_SHORTAGE_TRIALS,   /* fewer than two classes have HT_MIN_CLASS_TRIALS */
    HT_SHORTAGE_SHUFFLES, /* 1 / distinct_shuffles, the least possible p, is not significant */
} ht_shortage;

typedef struct ht_evaluation ht_evaluation;

typedef struct {
    int first, second; /* classes; the evaluation calls them 0 and 1 */
    /* Of their rows alone, without importance. NULL when one of them cannot be learned. */
    ht_evaluation *evaluation;
} ht_class_pair;

struct ht_evaluation {
    ht_verdict verdict;
    ht_shortage shortage;
    double p_value; /* of the best score, corrected as its candidate's is; NaN when untested */
    int permutations;
    double distinct_shuffles; /* not counting those that only rename classes; may be infinite */

    size_t rows;
    int class_count;
    int *class_trials;       /* per class */
    double chance, majority; /* 1 / classes that have rows; the largest class's share */

    ht_design design;
    ht_blocking blocking;
    int group_count, fold_count;
    int *folds;              /* per row, the fold in which it was held out */
    size_t untrained_trials; /* held out while no training row had their class: always wrong */

    size_t model_count, best_model; /* candidates; the best by balanced accuracy */
    ht_model_score *models;         /* chain after chain, each with all the models */
    size_t chain_count;

    size_t split_trials;   /* the test trials of the split that ignores groups; 0 without one */
    double split_majority; /* the largest class's share of them */

    size_t pair_count; /* 0 unless pairs were asked for, and there are three classes or more */
    ht_class_pair *pairs;

    size_t feature_count;
    size_t ranking_model; /* the best candidate that reads features */
    /* To that one, most important first; means little unless told apart. NULL if there is no such
     * candidate, or if only another tells the classes apart. */
    ht_feature_importance *importance;
};

/* Fails on a table that cannot be evaluated. The message names the label or the feature and leaves
 * it to the caller to name the file. `progress` may be NULL. */
ht_evaluation *ht_evaluate(const ht_labelled_rows *table, const ht_evaluation_settings *settings,
                           const ht_work_settings *work, const ht_progress *progress,
                           ht_error *error);
void ht_evaluation_free(ht_evaluation *evaluation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_evaluation, ht_evaluation_free)

#endif
