/* The inner validation is an ordinary one, whose candidates are the points of the models' grids.
 * It holds out whole participants as the outer one does, and fits the chain anew in its folds. */
#include "classifiers/tuning.h"

#include "classifiers/subset.h"

struct ht_tuner {
    const ht_grid *outer;
    const int *rows;
    ht_subset training;
    ht_layout layout;
    ht_grid grid;
    ht_validation *validation; /* NULL when there is just one row */
};

ht_tuner *ht_tuner_new(const ht_validation *outer, size_t chain, const int *rows, size_t count,
                       size_t kept_bytes) {
    ht_tuner *tuner = g_new(ht_tuner, 1);
    *tuner = (ht_tuner){outer->grid, rows, ht_subset_make(outer->layout->table, rows, count),
                        .grid = ht_grid_for_tuning(outer->grid, chain)};
    tuner->layout = ht_layout_make(&tuner->training.table, HT_INNER_FOLDS);
    ht_work_settings work = {.threads = 1, .seed = (int)outer->seed};
    if (tuner->layout.fold_count > 1)
        tuner->validation = ht_validation_new(&tuner->layout, &tuner->grid, &work, kept_bytes);
    return tuner;
}

void ht_tuner_free(ht_tuner *tuner) {
    g_clear_pointer(&tuner->validation, ht_validation_free);
    ht_grid_clear(&tuner->grid);
    ht_layout_clear(&tuner->layout);
    ht_subset_clear(&tuner->training);
    g_free(tuner);
}

/* Of equals the first, which is the settings as given. */
static int best_of(const ht_round *round, size_t first, size_t count, size_t rows) {
    int best = 0;
    double highest = -1;
    for (size_t i = 0; i < count; i++) {
        double score =
            ht_balanced_accuracy(round->classes, round->predictions + (first + i) * rows, rows);
        if (score > highest + HT_SCORE_TOLERANCE) {
            best = (int)i;
            highest = score;
        }
    }
    return best;
}

void ht_tuner_choose(const ht_tuner *tuner, const int *classes, const bool *wanted, int *choices) {
    const ht_grid *outer = tuner->outer;
    memset(choices, 0, outer->learner_count * sizeof *choices);
    if (!tuner->validation)
        return;
    size_t rows = tuner->training.features->rows, starts[HT_MAX_MODELS + 1] = {0};
    g_autofree bool *tried = g_new0(bool, tuner->grid.learner_count);
    for (size_t i = 0; i < outer->learner_count; i++) {
        size_t count = ht_model_candidate_count(outer->learners[i].model);
        starts[i + 1] = starts[i] + count;
        memset(tried + starts[i], count > 1 && (!wanted || wanted[i]), count);
    }
    g_autofree int *own_classes = ht_pick_numbers(classes, tuner->rows, rows);
    g_auto(ht_round) round = ht_round_make(tuner->validation, own_classes);
    round.wanted = tried;
    ht_validation_run(tuner->validation, &round, 1);
    for (size_t i = 0; i < outer->learner_count; i++)
        if (tried[starts[i]])
            choices[i] = best_of(&round, starts[i], starts[i + 1] - starts[i], rows);
}
