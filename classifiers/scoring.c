#include "classifiers/scoring.h"

#include "classifiers/interval.h"
#include "classifiers/subset.h"
#include "classifiers/tuning.h"
#include "core/parallel.h"

#include <math.h>

/* Of how often the other classes occur: naming them less often is predicting nearly one class. */
static const double neglect_share = 0.1;

/* Also gives the size of the largest training set. */
static size_t count_untrained(const ht_validation *validation, size_t *most_training_rows) {
    const ht_layout *layout = validation->layout;
    size_t rows = layout->table->features->rows, untrained = 0;
    g_auto(ht_strata) by_fold = ht_strata_make(validation->folds, rows, layout->fold_count);
    *most_training_rows = 0;
    for (int fold = 0; fold < layout->fold_count; fold++) {
        int size = ht_stratum_size(&by_fold, fold), held_out[HT_MAX_CLASSES] = {0};
        for (int i = 0; i < size; i++) {
            int label = layout->table->classes[ht_stratum_rows(&by_fold, fold)[i]];
            if (++held_out[label] == layout->class_trials[label])
                untrained += held_out[label];
        }
        *most_training_rows = MAX(*most_training_rows, rows - size);
    }
    return untrained;
}

static ht_evaluation *describe(const ht_validation *validation) {
    const ht_layout *layout = validation->layout;
    const ht_labelled_rows *table = layout->table;
    size_t rows = table->features->rows;
    int present = 0, large_enough = 0, largest = 0;
    for (int label = 0; label < table->class_count; label++) {
        present += layout->class_trials[label] > 0;
        large_enough += layout->class_trials[label] >= HT_MIN_CLASS_TRIALS;
        largest = MAX(largest, layout->class_trials[label]);
    }
    ht_evaluation result = {
        .p_value = NAN,
        .distinct_shuffles = ht_layout_distinct_shuffles(layout),
        .rows = rows,
        .class_count = table->class_count,
        .class_trials = g_memdup2(layout->class_trials, table->class_count * sizeof(int)),
        .chance = 1.0 / present,
        .majority = largest / (double)rows,
        .design = layout->design,
        .blocking = layout->blocking,
        .group_count = layout->group_count,
        .fold_count = layout->fold_count,
        .folds = g_memdup2(validation->folds, rows * sizeof(int)),
        .model_count = ht_grid_size(validation->grid),
        .models = g_new0(ht_model_score, ht_grid_size(validation->grid)),
        .chain_count = validation->grid->chain_count,
        .feature_count = table->features->columns,
    };
    if (large_enough < 2)
        result.shortage = HT_SHORTAGE_TRIALS;
    else if (1 / result.distinct_shuffles >= HT_SIGNIFICANCE_LEVEL)
        result.shortage = HT_SHORTAGE_SHUFFLES;
    return g_memdup2(&result, sizeof result);
}

static double share_right(const int *classes, const int *predictions, size_t rows) {
    size_t hits = 0;
    for (size_t row = 0; row < rows; row++)
        hits += predictions[row] == classes[row];
    return (double)hits / (double)rows;
}

/* The number of rows that have the commonest of `labels`, which `commonest` receives. */
static size_t count_commonest(const int *labels, size_t rows, int *commonest) {
    double counts[HT_MAX_CLASSES] = {0};
    for (size_t row = 0; row < rows; row++)
        counts[labels[row]]++;
    *commonest = ht_winning_class(counts, HT_MAX_CLASSES);
    return (size_t)counts[*commonest];
}

static void score_predictions(const ht_layout *layout, const int *predictions,
                              ht_model_score *score) {
    const ht_labelled_rows *table = layout->table;
    size_t rows = table->features->rows;
    score->predictions = g_memdup2(predictions, rows * sizeof(int));
    score->accuracy = share_right(table->classes, predictions, rows);
    score->balanced_accuracy = ht_balanced_accuracy(table->classes, predictions, rows);
    score->accuracy_bounds = ht_interval_of_score(layout, predictions, false);
    score->balanced_bounds = ht_interval_of_score(layout, predictions, true);
    score->confusion = g_new0(int, (size_t)table->class_count * table->class_count);
    for (size_t row = 0; row < rows; row++)
        score->confusion[table->classes[row] * table->class_count + predictions[row]]++;
    int favourite = 0;
    size_t others = rows - count_commonest(predictions, rows, &favourite);
    score->predicts_one_class = others == 0;
    score->predicts_nearly_one_class =
        others > 0 &&
        (double)others < neglect_share * (double)(rows - layout->class_trials[favourite]);
}

typedef struct {
    const ht_validation *validation;
    const ht_round *round;
    ht_evaluation *result;
} tuned_scores;

/* The folds' choices belong to the scores. A model of all the rows gets a choice of its own. */
static void record_tuning(void *context, size_t chain, G_GNUC_UNUSED int worker) {
    const tuned_scores *work = context;
    const ht_grid *grid = work->validation->grid;
    const ht_round *round = work->round;
    g_autoptr(ht_tuner) tuner = ht_tuner_new(work->validation, chain, NULL, work->result->rows, 0);
    int choices[HT_MAX_MODELS];
    ht_tuner_choose(tuner, round->classes, NULL, choices);
    for (size_t i = 0; i < grid->learner_count; i++) {
        const ht_learner *learner = &grid->learners[i];
        size_t candidate = chain * grid->learner_count + i;
        const int *fold_choices = round->choices + candidate * round->fold_count;
        ht_model_score *score = &work->result->models[candidate];
        score->settings = ht_model_candidate(learner->model, &learner->settings, choices[i]);
        score->fold_settings = g_new(ht_model_settings, round->fold_count);
        for (int fold = 0; fold < round->fold_count; fold++)
            score->fold_settings[fold] =
                ht_model_candidate(learner->model, &learner->settings, fold_choices[fold]);
    }
}

ht_evaluation *ht_score_round(const ht_validation *validation, const ht_round *round) {
    const ht_grid *grid = validation->grid;
    ht_evaluation *result = describe(validation);
    size_t training_rows = 0;
    result->untrained_trials = count_untrained(validation, &training_rows);
    for (size_t i = 0; i < result->model_count; i++) {
        const ht_learner *learner = ht_grid_learner(grid, i);
        const ht_model *model = learner->model;
        ht_model_score *score = &result->models[i];
        *score = (ht_model_score){
            .name = model->choice.name,
            .title = model->title,
            .p_value = NAN,
            .corrected_p_value = NAN,
            .subsampled = model->subsamples && model->subsamples(training_rows, &learner->settings),
            .chain = *ht_grid_chain(grid, i),
            .settings = learner->settings,
        };
        if (ht_model_reads_sequences(model))
            ht_chain_parse("none", &score->chain, &(ht_error){0});
        score_predictions(validation->layout, round->predictions + i * result->rows, score);
        if (score->balanced_accuracy > result->models[result->best_model].balanced_accuracy)
            result->best_model = i;
    }
    if (grid->tunes)
        ht_parallel_for(grid->chain_count, validation->threads, record_tuning,
                        &(tuned_scores){validation, round, result});
    return result;
}

void ht_score_split(const ht_validation *validation, double test_share, ht_evaluation *result) {
    size_t rows = result->rows;
    size_t count = MIN((size_t)ceil(test_share * (double)rows), rows - 1);
    g_autofree int *order = g_new(int, rows);
    for (size_t row = 0; row < rows; row++)
        order[row] = (int)row;
    ht_random random = ht_random_stream(validation->seed, HT_SPLIT_STREAM);
    ht_random_shuffle(&random, order, rows);
    g_auto(ht_round) round = ht_round_make(validation, validation->layout->table->classes);
    round.fold_count = 1;
    round.has_true_folds = false;
    for (size_t place = 0; place < rows; place++)
        round.folds[order[place]] = place >= count;
    ht_validation_run(validation, &round, 1);

    g_autofree int *classes = ht_pick_numbers(round.classes, order, count);
    int commonest = 0;
    result->split_trials = count;
    result->split_majority = (double)count_commonest(classes, count, &commonest) / (double)count;
    for (size_t i = 0; i < result->model_count; i++) {
        g_autofree int *predictions = ht_pick_numbers(round.predictions + i * rows, order, count);
        result->models[i].split =
            (ht_split_score){share_right(classes, predictions, count),
                             ht_balanced_accuracy(classes, predictions, count),
                             count_commonest(predictions, count, &commonest) == count};
    }
}
