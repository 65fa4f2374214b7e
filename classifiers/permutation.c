/* The whole cross-validation, transforms and tuning included, is repeated on shuffled labels. Each
 * candidate's score is compared with its own shuffled scores, and with the best of each shuffle,
 * which corrects for having tried several (Westfall and Young's maximum statistic). Shuffles run in
 * batches but are counted in order, each from its own random stream, so the number of threads
 * changes nothing. */
#include "classifiers/permutation.h"

#include "classifiers/subset.h"

enum {
    MAX_BATCH = 32
};

typedef struct {
    ht_sequential_test alone, corrected;
} test_pair;

static ht_round shuffled_round(const ht_validation *validation, int number, const bool *wanted,
                               double least_score) {
    const ht_layout *layout = validation->layout;
    size_t rows = layout->table->features->rows;
    ht_random random = ht_random_stream(validation->seed, HT_SHUFFLE_STREAM(number));
    g_autofree int *classes = g_new(int, rows);
    ht_layout_shuffle_labels(layout, &random, classes);
    ht_round round = ht_round_make(validation, classes);
    round.wanted = wanted;
    round.least_score = least_score;
    return round;
}

/* Finished tests ignore the round, so it does no harm that it may lack their candidates. */
static void count_round(const ht_round *round, const ht_evaluation *result, test_pair *tests) {
    double best = 0;
    for (size_t i = 0; i < result->model_count; i++) {
        const int *predictions = round->predictions + i * result->rows;
        double score =
            ht_balanced_accuracy(round->classes, predictions, result->rows) + HT_SCORE_TOLERANCE;
        ht_sequential_add(&tests[i].alone, score >= result->models[i].balanced_accuracy);
        best = MAX(best, score);
    }
    for (size_t i = 0; i < result->model_count; i++)
        ht_sequential_add(&tests[i].corrected, best >= result->models[i].balanced_accuracy);
}

/* Gives the number of candidates that the next shuffle must fit. */
static size_t choose_wanted(const test_pair *tests, size_t count, bool *wanted) {
    bool needs_best = false;
    for (size_t i = 0; i < count; i++)
        needs_best |= !tests[i].corrected.finished;
    size_t wanted_count = 0;
    for (size_t i = 0; i < count; i++) {
        wanted[i] = needs_best || !tests[i].alone.finished;
        wanted_count += wanted[i];
    }
    return wanted_count;
}

/* A little under the lowest score that would count in any test that is still running. */
static double least_match(const ht_evaluation *result, const test_pair *tests) {
    double least = 1;
    for (size_t i = 0; i < result->model_count; i++)
        if (!tests[i].alone.finished || !tests[i].corrected.finished)
            least = MIN(least, result->models[i].balanced_accuracy);
    return least - 1000 * HT_SCORE_TOLERANCE;
}

void ht_permutation_test(const ht_validation *validation, const ht_sequential_test *start,
                         ht_evaluation *result) {
    size_t candidates = result->model_count;
    g_autofree test_pair *tests = g_new(test_pair, candidates);
    g_autofree bool *wanted = g_new(bool, candidates);
    for (size_t i = 0; i < candidates; i++)
        tests[i] = (test_pair){*start, *start};
    int done = 0;
    for (size_t fitted; (fitted = choose_wanted(tests, candidates, wanted)) > 0;) {
        int left = ht_sequential_next_checkpoint(start, done) - done;
        ht_meter_expect(validation->meter, fitted * result->fold_count * left);
        int count = MIN(MIN(validation->threads, MAX_BATCH), left);
        ht_round rounds[MAX_BATCH];
        for (int i = 0; i < count; i++)
            rounds[i] = shuffled_round(validation, done++, wanted, least_match(result, tests));
        ht_validation_run(validation, rounds, count);
        for (int i = 0; i < count; i++) {
            count_round(&rounds[i], result, tests);
            ht_round_clear(&rounds[i]);
        }
    }
    for (size_t i = 0; i < candidates; i++) {
        result->models[i].p_value = tests[i].alone.p_value;
        result->models[i].permutations = tests[i].alone.shuffles;
        result->models[i].corrected_p_value = tests[i].corrected.p_value;
    }
    result->p_value = tests[result->best_model].corrected.p_value;
    result->permutations = tests[result->best_model].corrected.shuffles;
}
