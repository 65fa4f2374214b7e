#include "classifiers/evaluate.h"

#include "classifiers/checks.h"
#include "classifiers/importance.h"
#include "classifiers/pairs.h"
#include "classifiers/permutation.h"
#include "classifiers/scoring.h"

#include <math.h>

static const size_t kept_bytes_limit = (size_t)768 << 20;

typedef struct {
    const ht_evaluation_settings *settings;
    const ht_work_settings *work;
    const ht_grid *grid, *pair_grid;
    ht_meter meter;
} job;

static bool can_be_significant(int permutations) {
    return 1.0 / (permutations + 1) < HT_SIGNIFICANCE_LEVEL;
}

/* If every effect is clear. A `test` with a limit of 0 is none. */
static size_t expected_fits(const job *task, const ht_grid *grid, int folds,
                            const ht_sequential_test *test) {
    size_t rounds = 1 + ht_sequential_next_checkpoint(test, 0);
    return ht_grid_size(grid) * (rounds * folds + (task->settings->test_share > 0));
}

static void rank_features(const ht_validation *validation, const ht_round *round,
                          ht_evaluation *result) {
    double highest = -1;
    for (size_t i = 0; i < result->model_count; i++)
        if (!ht_model_reads_sequences(ht_grid_learner(validation->grid, i)->model) &&
            result->models[i].balanced_accuracy > highest) {
            highest = result->models[i].balanced_accuracy;
            result->ranking_model = i;
        }
    if (highest >= 0)
        result->importance = ht_importance_measure(validation, round, result->ranking_model);
}

static ht_evaluation *compare(job *task, const ht_layout *layout, const ht_sequential_test *test,
                              bool is_pair) {
    const ht_grid *grid = is_pair ? task->pair_grid : task->grid;
    size_t importance_fits = is_pair ? 0 : layout->fold_count;
    ht_meter_expect(&task->meter,
                    expected_fits(task, grid, layout->fold_count, test) + importance_fits);
    /* Only shuffles within groups keep the folds. */
    bool repeats = layout->design == HT_DESIGN_WITHIN_GROUPS && test->limit > 0;
    g_autoptr(ht_validation) validation =
        ht_validation_new(layout, grid, task->work, repeats ? kept_bytes_limit : 0);
    validation->meter = &task->meter;
    g_auto(ht_round) round = ht_round_make(validation, layout->table->classes);
    ht_validation_run(validation, &round, 1);
    ht_evaluation *result = ht_score_round(validation, &round);
    if (task->settings->test_share > 0)
        ht_score_split(validation, task->settings->test_share, result);
    if (!is_pair)
        rank_features(validation, &round, result);
    if (result->shortage == HT_SHORTAGE_NONE && test->limit > 0)
        ht_permutation_test(validation, test, result);
    if (result->p_value < HT_SIGNIFICANCE_LEVEL &&
        result->models[result->ranking_model].corrected_p_value >= HT_SIGNIFICANCE_LEVEL)
        g_clear_pointer(&result->importance, g_free);
    return result;
}

static ht_sequential_test pair_test(int permutations, size_t pair_count) {
    return ht_sequential_start(
        permutations, can_be_significant(permutations) ? ht_pairs_least_shuffles(pair_count) : 0);
}

static void compare_pairs(job *task, const ht_labelled_rows *table, ht_evaluation *whole) {
    int permutations = isnan(whole->p_value) ? 0 : task->settings->permutations;
    ht_sequential_test test = pair_test(permutations, whole->pair_count);
    if (test.limit > permutations)
        ht_progress_note(task->meter.progress,
                         "each of the %zu pairs gets up to %d shuffles, so that its corrected p "
                         "can be under 0.05",
                         whole->pair_count, test.limit);
    for (size_t i = 0; i < whole->pair_count; i++) {
        task->meter.later = (whole->pair_count - 1 - i) *
                            expected_fits(task, task->pair_grid, whole->fold_count, &test);
        const char *names[2];
        g_auto(ht_subset) rows = ht_pair_rows(table, &whole->pairs[i], names);
        g_auto(ht_layout) layout = ht_layout_make(&rows.table, task->settings->folds);
        ht_error obstacle;
        if (ht_check_table(&rows.table, &obstacle) && ht_check_layout(&layout, NULL, &obstacle))
            whole->pairs[i].evaluation = compare(task, &layout, &test, true);
        else
            ht_progress_note(task->meter.progress, "'%s' and '%s' are not compared: %s", names[0],
                             names[1], obstacle.message);
    }
    ht_pairs_correct(whole);
}

static ht_verdict judge(const ht_evaluation *result, int permutations) {
    if (result->shortage != HT_SHORTAGE_NONE)
        return HT_VERDICT_TOO_FEW;
    if (!can_be_significant(permutations) || isnan(result->p_value))
        return HT_VERDICT_UNTESTED;
    bool above_chance = result->models[result->best_model].balanced_accuracy > result->chance;
    return above_chance && result->p_value < HT_SIGNIFICANCE_LEVEL ? HT_VERDICT_TOLD_APART
                                                                   : HT_VERDICT_NOTHING_FOUND;
}

static bool check_chains(const ht_matrix *features, const ht_grid *grid, ht_error *error) {
    for (size_t i = 0; i < grid->chain_count; i++)
        if (!ht_chain_check(&grid->chains[i], features->rows, features->columns, error))
            return false;
    return true;
}

static bool check_pairs(const ht_labelled_rows *table, const ht_grid *grid, ht_error *error) {
    if (table->class_count > HT_MAX_PAIRED_CLASSES)
        return ht_fail(error,
                       "label '%s' has %d classes, and pairs are compared for at most %d; give "
                       "--pairs=false, or classify a part of the table",
                       table->label_name, table->class_count, HT_MAX_PAIRED_CLASSES);
    return check_chains(table->features, grid, error);
}

static void note_sampling(const ht_evaluation *result, const ht_progress *progress) {
    for (size_t i = 0; i < result->model_count / result->chain_count; i++)
        if (result->models[i].subsampled)
            ht_progress_note(progress, "the %s trains on a sample of the training trials",
                             result->models[i].title);
}

static void note_unscaled(const ht_grid *grid, const ht_progress *progress) {
    bool has_unscaled = false;
    for (size_t i = 0; i < grid->chain_count; i++)
        has_unscaled |= g_str_has_prefix(grid->chains[i].name, "none");
    for (size_t i = 0; has_unscaled && i < grid->learner_count; i++)
        if (grid->learners[i].model->when_unscaled)
            ht_progress_note(progress, "on unscaled features the %s %s",
                             grid->learners[i].model->title,
                             grid->learners[i].model->when_unscaled);
}

static void note_idle_options(const ht_evaluation_settings *settings, const ht_grid *grid,
                              const ht_progress *progress) {
    if (settings->pair_transforms && !settings->pairs)
        ht_progress_note(progress, "--pair-transforms has no effect without --pairs");
    const ht_model *first = grid->learners[0].model;
    if (grid->learner_count == 1 && ht_model_reads_sequences(first) &&
        !g_str_equal(settings->transforms, ht_evaluation_defaults().transforms))
        ht_progress_note(progress, "--transforms has no effect on '%s', which reads no features",
                         first->choice.name);
}

ht_evaluation *ht_evaluate(const ht_labelled_rows *table, const ht_evaluation_settings *settings,
                           const ht_work_settings *work, const ht_progress *progress,
                           ht_error *error) {
    const char *reader = table->sequences ? NULL : ht_evaluation_sequence_model(settings);
    if (reader) {
        ht_error_set(error, HT_ERROR_USAGE, "'%s' needs a sequence for each row", reader);
        return NULL;
    }
    g_auto(ht_grid) grid = {0}, pair_grid = {0};
    if (!ht_evaluation_check(settings, error) || !ht_grid_parse(settings, false, &grid, error) ||
        !ht_grid_parse(settings, true, &pair_grid, error) || !ht_check_table(table, error))
        return NULL;
    g_auto(ht_layout) layout = ht_layout_make(table, settings->folds);
    if (!ht_check_layout(&layout, progress, error) ||
        !check_chains(table->features, &grid, error) ||
        (settings->pairs && !check_pairs(table, &pair_grid, error)))
        return NULL;

    note_idle_options(settings, &grid, progress);
    job task = {settings, work, &grid, &pair_grid, {progress, .owner = g_thread_self()}};
    size_t pair_count = 0;
    ht_class_pair *pairs = settings->pairs ? ht_pairs_list(table, &pair_count) : NULL;
    ht_sequential_test test = pair_test(settings->permutations, pair_count);
    task.meter.later = pair_count * expected_fits(&task, &pair_grid, layout.fold_count, &test);
    test = ht_sequential_start(settings->permutations, 0);
    ht_evaluation *result = compare(&task, &layout, &test, false);
    note_sampling(result, progress);
    note_unscaled(&grid, progress);
    result->pairs = pairs;
    result->pair_count = pair_count;
    compare_pairs(&task, table, result);
    ht_meter_expect(&task.meter, 0);
    result->verdict = judge(result, settings->permutations);
    for (size_t i = 0; i < pair_count; i++)
        if (pairs[i].evaluation)
            pairs[i].evaluation->verdict = judge(pairs[i].evaluation, settings->permutations);
    return result;
}

static void free_comparison(ht_evaluation *evaluation) {
    if (!evaluation)
        return;
    for (size_t i = 0; i < evaluation->model_count; i++) {
        g_free(evaluation->models[i].confusion);
        g_free(evaluation->models[i].predictions);
        g_free(evaluation->models[i].fold_settings);
    }
    g_free(evaluation->models);
    g_free(evaluation->class_trials);
    g_free(evaluation->folds);
    g_free(evaluation->importance);
    g_free(evaluation->pairs);
    g_free(evaluation);
}

void ht_evaluation_free(ht_evaluation *evaluation) {
    for (size_t i = 0; evaluation && i < evaluation->pair_count; i++)
        free_comparison(evaluation->pairs[i].evaluation);
    free_comparison(evaluation);
}
