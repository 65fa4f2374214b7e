/* The whole cross-validation is repeated on shuffled labels. Each model's score is compared with
 * its own shuffled scores, and the best score with the best of each shuffle, which corrects for
 * having tried several. Shuffles run in batches but are counted in order, each from its own random
 * stream, so the number of threads changes nothing. */
#include "classifiers/permutation.h"

#include "classifiers/sequential.h"

enum {
    MAX_BATCH = 32
};

/* Equal scores summed from other recalls may differ by rounding, and must count as matches. */
static const double tie_tolerance = 1e-12;

typedef struct {
    ht_sequential_test overall, models[HT_MAX_MODELS];
} test_set;

/* `memory` has room for 2 + HT_MAX_MODELS numbers a row. */
static ht_round shuffled_round(const ht_validation *validation, const test_set *tests, int number,
                               int *memory) {
    const ht_layout *layout = validation->layout;
    size_t rows = layout->table->features->rows;
    int *classes = memory, *folds = memory + rows;
    ht_random random = ht_random_stream(validation->seed, HT_SHUFFLE_STREAM(number));
    ht_layout_shuffle(layout, &random, classes);
    for (size_t row = 0; row < rows; row++)
        classes[row] = layout->table->classes[classes[row]];
    ht_round round = {.classes = classes, .folds = validation->folds};
    /* Folds balanced for the true labels alone would give those an unfair start. */
    if (layout->design != HT_DESIGN_WITHIN_GROUPS) {
        ht_layout_folds(layout, classes, validation->seed, folds);
        round.folds = folds;
    }
    for (size_t i = 0; i < validation->list.count; i++)
        if (!tests->overall.finished || !tests->models[i].finished)
            round.predictions[i] = memory + (2 + i) * rows;
    return round;
}

/* Returns whether all the tests have finished. */
static bool count_round(const ht_round *round, const ht_evaluation *result, test_set *tests) {
    double best = 0;
    bool finished = true;
    for (size_t i = 0; i < result->model_count; i++) {
        if (!round->predictions[i])
            continue;
        double score = ht_balanced_accuracy(round->classes, round->predictions[i], result->rows);
        score += tie_tolerance;
        ht_sequential_add(&tests->models[i], score >= result->models[i].balanced_accuracy);
        finished &= tests->models[i].finished;
        best = MAX(best, score);
    }
    ht_sequential_add(&tests->overall,
                      best >= result->models[result->best_model].balanced_accuracy);
    return finished && tests->overall.finished;
}

void ht_permutation_test(const ht_validation *validation, const ht_progress *progress,
                         ht_evaluation *result) {
    int limit = validation->settings->permutations;
    test_set tests = {.overall = ht_sequential_start(limit)};
    for (size_t i = 0; i < result->model_count; i++)
        tests.models[i] = tests.overall;
    int batch = MIN(validation->threads, MAX_BATCH), done = 0;
    size_t round_numbers = (2 + HT_MAX_MODELS) * result->rows;
    g_autofree int *memory = g_malloc_n(batch, round_numbers * sizeof(int));
    for (bool finished = false; !finished;) {
        int checkpoint = ht_sequential_next_checkpoint(&tests.overall, done);
        ht_progress_step(progress, "shuffling labels", done, checkpoint);
        ht_round rounds[MAX_BATCH];
        int count = MIN(batch, checkpoint - done);
        for (int i = 0; i < count; i++)
            rounds[i] = shuffled_round(validation, &tests, done + i, memory + i * round_numbers);
        ht_validation_run(validation, rounds, count);
        for (int i = 0; i < count && !finished; i++, done++)
            finished = count_round(&rounds[i], result, &tests);
    }
    ht_progress_step(progress, "shuffling labels", done, done);
    result->p_value = tests.overall.p_value;
    result->permutations = tests.overall.shuffles;
    for (size_t i = 0; i < result->model_count; i++) {
        result->models[i].p_value = tests.models[i].p_value;
        result->models[i].permutations = tests.models[i].shuffles;
    }
}
