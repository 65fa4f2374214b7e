#include "classifiers/evaluate.h"

#include "classifiers/checks.h"
#include "classifiers/importance.h"
#include "classifiers/permutation.h"

#include <math.h>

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
        .group_count = layout->group_count,
        .fold_count = layout->fold_count,
        .folds = g_memdup2(validation->folds, rows * sizeof(int)),
        .model_count = validation->list.count,
        .models = g_new0(ht_model_score, validation->list.count),
        .feature_count = table->features->columns,
    };
    if (large_enough < 2)
        result.shortage = HT_SHORTAGE_TRIALS;
    else if (1 / result.distinct_shuffles >= HT_SIGNIFICANCE_LEVEL)
        result.shortage = HT_SHORTAGE_SHUFFLES;
    return g_memdup2(&result, sizeof result);
}

/* Takes over `predictions`. */
static ht_model_score score(const ht_model *model, const ht_labelled_rows *table,
                            int *predictions) {
    size_t rows = table->features->rows, hits = 0;
    ht_model_score result = {
        .name = model->choice.name,
        .title = model->title,
        .balanced_accuracy = ht_balanced_accuracy(table->classes, predictions, rows),
        .p_value = NAN,
        .confusion = g_new0(int, (size_t)table->class_count * table->class_count),
        .predictions = predictions,
        .predicts_one_class = true,
    };
    for (size_t row = 0; row < rows; row++) {
        hits += predictions[row] == table->classes[row];
        result.confusion[table->classes[row] * table->class_count + predictions[row]]++;
        result.predicts_one_class &= predictions[row] == predictions[0];
    }
    result.accuracy = (double)hits / (double)rows;
    return result;
}

static void score_models(const ht_validation *validation, const ht_progress *progress,
                         ht_evaluation *result) {
    const ht_labelled_rows *table = validation->layout->table;
    ht_round round = {.classes = table->classes, .folds = validation->folds};
    for (size_t i = 0; i < result->model_count; i++)
        round.predictions[i] = g_new(int, result->rows);
    ht_validation_run(validation, &round, 1);
    size_t training_rows = 0;
    result->untrained_trials = count_untrained(validation, &training_rows);
    for (size_t i = 0; i < result->model_count; i++) {
        const ht_model *model = validation->list.models[i];
        ht_model_score *own = &result->models[i];
        *own = score(model, table, round.predictions[i]);
        own->subsampled =
            model->subsamples && model->subsamples(training_rows, &validation->settings->model);
        if (own->subsampled)
            ht_progress_note(progress, "the %s trains on a sample of the %zu training trials",
                             model->title, training_rows);
        if (own->balanced_accuracy > result->models[result->best_model].balanced_accuracy)
            result->best_model = i;
    }
}

static ht_verdict judge(const ht_evaluation *result, int permutations) {
    if (result->shortage != HT_SHORTAGE_NONE)
        return HT_VERDICT_TOO_FEW;
    if (1.0 / (permutations + 1) >= HT_SIGNIFICANCE_LEVEL)
        return HT_VERDICT_UNTESTED;
    bool above_chance = result->models[result->best_model].balanced_accuracy > result->chance;
    return above_chance && result->p_value < HT_SIGNIFICANCE_LEVEL ? HT_VERDICT_TOLD_APART
                                                                   : HT_VERDICT_NOTHING_FOUND;
}

ht_evaluation *ht_evaluate(const ht_labelled_rows *table, const ht_evaluation_settings *settings,
                           const ht_work_settings *work, const ht_progress *progress,
                           ht_error *error) {
    ht_model_list list;
    if (!ht_evaluation_check(settings, error) ||
        !ht_model_list_parse(settings->models, &list, error) || !ht_check_table(table, error))
        return NULL;
    g_auto(ht_layout) layout = ht_layout_make(table, settings->folds);
    if (!ht_check_layout(&layout, progress, error))
        return NULL;

    ht_progress_step(progress, "classifying", 0, 2);
    g_autoptr(ht_validation) validation = ht_validation_new(&layout, settings, &list, work);
    ht_evaluation *result = describe(validation);
    score_models(validation, progress, result);
    ht_progress_step(progress, "classifying", 1, 2);
    result->importance = ht_importance_measure(validation, result->best_model);
    ht_progress_step(progress, "classifying", 2, 2);
    if (result->shortage == HT_SHORTAGE_NONE && settings->permutations > 0)
        ht_permutation_test(validation, progress, result);
    result->verdict = judge(result, settings->permutations);
    return result;
}

void ht_evaluation_free(ht_evaluation *evaluation) {
    if (!evaluation)
        return;
    for (size_t i = 0; i < evaluation->model_count; i++) {
        g_free(evaluation->models[i].confusion);
        g_free(evaluation->models[i].predictions);
    }
    g_free(evaluation->models);
    g_free(evaluation->class_trials);
    g_free(evaluation->folds);
    g_free(evaluation->importance);
    g_free(evaluation);
}
