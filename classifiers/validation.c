#include "classifiers/validation.h"

#include "classifiers/subset.h"
#include "classifiers/tuning.h"
#include "core/parallel.h"

static const size_t working_bytes_limit = (size_t)2 << 30;
static const double units_of_loss = 0x1p40; /* in a score of 1 */

static ht_fold *fold_new(const ht_validation *validation, const int *classes, const int *folds,
                         size_t chain, int number) {
    const ht_labelled_rows *table = validation->layout->table;
    const ht_matrix *features = table->features;
    ht_fold *fold = g_new0(ht_fold, 1);
    fold->number = number;
    fold->training_rows = g_new(int, features->rows);
    size_t training = 0, held_out = 0;
    for (size_t row = 0; row < features->rows; row++)
        if (folds[row] != number)
            fold->training_rows[training++] = (int)row;
    fold->held_out_rows = fold->training_rows + training;
    for (size_t row = 0; row < features->rows; row++)
        if (folds[row] == number)
            fold->held_out_rows[held_out++] = (int)row;
    ht_training_rows source = {features, fold->training_rows, training,
                               classes,  table->class_count,  validation->seed};
    fold->chain = ht_chain_fit(&validation->grid->chains[chain], &source, &fold->training);
    fold->held_out = ht_chain_apply(fold->chain, features, fold->held_out_rows, held_out);
    fold->sequences = ht_pick_sequences(table->sequences, fold->training_rows, features->rows);
    fold->prepared = g_new0(void *, validation->grid->learner_count);
    return fold;
}

static void fold_free(const ht_validation *validation, ht_fold *fold) {
    for (size_t i = 0; i < validation->grid->learner_count; i++)
        if (fold->prepared[i])
            validation->grid->learners[i].model->free_prepared(fold->prepared[i]);
    g_clear_pointer(&fold->tuner, ht_tuner_free);
    ht_fitted_chain_free(fold->chain);
    g_free(fold->prepared);
    g_free(fold->sequences);
    g_free(fold->training_rows);
    g_free(fold->training);
    g_free(fold->held_out);
    g_free(fold);
}

ht_fold *ht_fold_take(const ht_validation *validation, const ht_round *round, size_t chain,
                      int number) {
    ht_fold *kept = validation->kept[chain * validation->layout->fold_count + number];
    if (kept && round->has_true_folds)
        return kept;
    return fold_new(validation, round->classes, round->folds, chain, number);
}

void ht_fold_release(const ht_validation *validation, ht_fold *fold) {
    if (!fold->is_kept)
        fold_free(validation, fold);
}

static void *prepare_fold(const ht_fold *fold, const ht_model *model,
                          const ht_model_settings *settings) {
    return ht_model_reads_sequences(model)
               ? model->prepare_sequences(fold->sequences, fold->training->rows, settings)
               : model->prepare(fold->training, settings);
}

void *ht_fold_fit(const ht_validation *validation, const ht_round *round, const ht_fold *fold,
                  size_t candidate) {
    const ht_learner *learner = ht_grid_learner(validation->grid, candidate);
    const ht_model *model = learner->model;
    int choice = round->choices[candidate * round->fold_count + fold->number];
    void *kept = choice == 0 ? fold->prepared[learner - validation->grid->learners] : NULL;
    ht_model_settings settings = ht_model_candidate(model, &learner->settings, choice);
    void *prepared = kept ? kept : prepare_fold(fold, model, &settings);
    g_autofree int *classes =
        ht_pick_numbers(round->classes, fold->training_rows, fold->training->rows);
    ht_random random = ht_random_stream(validation->seed, HT_FIT_STREAM(fold->number));
    void *fitted = model->fit(prepared, classes, validation->layout->table->class_count, &random);
    if (!kept)
        model->free_prepared(prepared);
    return fitted;
}

/* What is kept of each fold. */
typedef struct {
    ht_validation *validation;
    bool *chains, *candidates;
    size_t tuner_bytes;
} keeping_plan;

static bool afford(size_t *budget, size_t bytes) {
    if (bytes > *budget)
        return false;
    *budget -= bytes;
    return true;
}

/* Transformed rows come first, since all of a chain's models need them; tuning gets the rest for
 * its own. Preparing the points of its grids anew costs less than the memory to keep them would.
 * Gives the most memory that the work on one fold takes. */
static size_t plan_keeping(keeping_plan *plan, size_t budget) {
    const ht_grid *grid = plan->validation->grid;
    const ht_layout *layout = plan->validation->layout;
    size_t rows = layout->table->features->rows, columns = layout->table->features->columns;
    size_t training = rows - rows / layout->fold_count, most = 1;
    budget /= layout->fold_count;
    for (size_t i = 0; i < grid->chain_count; i++) {
        size_t width = ht_chain_columns(&grid->chains[i], training, columns);
        plan->chains[i] = !ht_chain_needs_labels(&grid->chains[i]) &&
                          afford(&budget, rows * (width + 2 * columns) * sizeof(double));
    }
    plan->tuner_bytes = budget / grid->chain_count;
    for (size_t i = 0; i < ht_grid_size(grid); i++) {
        const ht_chain *chain = ht_grid_chain(grid, i);
        const ht_learner *learner = ht_grid_learner(grid, i);
        size_t width = ht_chain_columns(chain, training, columns);
        size_t bytes = learner->model->bytes(training, width, &learner->settings);
        plan->candidates[i] = !grid->tunes && !grid->is_inner &&
                              plan->chains[i / grid->learner_count] && afford(&budget, bytes);
        bytes += ht_chain_bytes(chain, training, columns) + rows * width * sizeof(double);
        most = MAX(most, bytes);
    }
    return most;
}

static void keep_fold(void *context, size_t task, G_GNUC_UNUSED int worker) {
    const keeping_plan *plan = context;
    ht_validation *validation = plan->validation;
    const ht_grid *grid = validation->grid;
    size_t chain = task / validation->layout->fold_count;
    if (!plan->chains[chain])
        return;
    ht_fold *fold = fold_new(validation, validation->layout->table->classes, validation->folds,
                             chain, (int)(task % validation->layout->fold_count));
    fold->is_kept = true;
    for (size_t i = 0; i < grid->learner_count; i++)
        if (plan->candidates[chain * grid->learner_count + i])
            fold->prepared[i] =
                prepare_fold(fold, grid->learners[i].model, &grid->learners[i].settings);
    if (grid->tunes)
        fold->tuner = ht_tuner_new(validation, chain, fold->training_rows, fold->training->rows,
                                   plan->tuner_bytes);
    validation->kept[task] = fold;
}

ht_validation *ht_validation_new(const ht_layout *layout, const ht_grid *grid,
                                 const ht_work_settings *work, size_t kept_bytes) {
    size_t fold_total = grid->chain_count * layout->fold_count;
    ht_validation *validation = g_new(ht_validation, 1);
    *validation = (ht_validation){
        .layout = layout,
        .grid = grid,
        .seed = work->seed,
        .folds = g_new(int, layout->table->features->rows),
        .kept = g_new0(ht_fold *, fold_total),
    };
    ht_layout_folds(layout, layout->table->classes, validation->seed, validation->folds);
    g_autofree bool *chains = g_new(bool, grid->chain_count);
    g_autofree bool *candidates = g_new(bool, ht_grid_size(grid));
    keeping_plan plan = {validation, chains, candidates, 0};
    size_t affordable = working_bytes_limit / plan_keeping(&plan, kept_bytes);
    validation->threads = (int)CLAMP(affordable, 1, (size_t)work->threads);
    ht_parallel_for(fold_total, validation->threads, keep_fold, &plan);
    return validation;
}

void ht_validation_free(ht_validation *validation) {
    for (size_t i = 0; i < validation->grid->chain_count * validation->layout->fold_count; i++)
        if (validation->kept[i])
            fold_free(validation, validation->kept[i]);
    g_free(validation->kept);
    g_free(validation->folds);
    g_free(validation);
}

ht_round ht_round_make(const ht_validation *validation, const int *classes) {
    const ht_layout *layout = validation->layout;
    size_t rows = layout->table->features->rows, candidates = ht_grid_size(validation->grid);
    ht_round round = {
        .classes = g_memdup2(classes, rows * sizeof(int)),
        .folds = g_new(int, rows),
        .fold_count = layout->fold_count,
        .predictions = g_new(int, candidates *rows),
        .choices = g_new0(int, candidates * layout->fold_count),
        .losses = g_new0(atomic_ullong, candidates),
    };
    for (size_t i = 0; i < candidates; i++)
        memcpy(round.predictions + i * rows, classes, rows * sizeof(int));
    ht_layout_folds(layout, classes, validation->seed, round.folds);
    round.has_true_folds = memcmp(round.folds, validation->folds, rows * sizeof(int)) == 0;
    return round;
}

void ht_round_clear(ht_round *round) {
    g_free(round->classes);
    g_free(round->folds);
    g_free(round->predictions);
    g_free(round->choices);
    g_free(round->losses);
}

static void tune_fold(const ht_validation *validation, const ht_round *round, const ht_fold *fold,
                      size_t chain, const bool *is_due) {
    size_t count = validation->grid->learner_count, first = chain * count;
    g_autoptr(ht_tuner) own =
        fold->tuner ? NULL
                    : ht_tuner_new(validation, chain, fold->training_rows, fold->training->rows, 0);
    int choices[HT_MAX_MODELS];
    ht_tuner_choose(own ? own : fold->tuner, round->classes, is_due, choices);
    for (size_t i = 0; i < count; i++)
        round->choices[(first + i) * round->fold_count + fold->number] = choices[i];
}

static double loss_of(const ht_validation *validation, const ht_round *round, const ht_fold *fold,
                      const int *predicted) {
    size_t rows = validation->layout->table->features->rows;
    g_autofree int *otherwise_right = ht_pick_numbers(round->classes, NULL, rows);
    for (size_t row = 0; row < fold->held_out->rows; row++)
        otherwise_right[fold->held_out_rows[row]] = predicted[row];
    return MAX(1 - ht_balanced_accuracy(round->classes, otherwise_right, rows), 0);
}

static void predict_fold(const ht_validation *validation, const ht_round *round,
                         const ht_fold *fold, size_t candidate) {
    const ht_labelled_rows *table = validation->layout->table;
    const ht_model *model = ht_grid_learner(validation->grid, candidate)->model;
    size_t rows = fold->held_out->rows;
    g_autofree int *predicted = g_new(int, rows);
    g_autoptr(ht_matrix) support = ht_matrix_new(rows, table->class_count);
    void *fitted = ht_fold_fit(validation, round, fold, candidate);
    if (ht_model_reads_sequences(model))
        model->predict_sequences(fitted, fold->sequences + fold->training->rows, rows, predicted,
                                 support);
    else
        model->predict(fitted, fold->held_out, predicted, support);
    model->free_fitted(fitted);
    int *predictions = round->predictions + candidate * table->features->rows;
    for (size_t row = 0; row < rows; row++)
        predictions[fold->held_out_rows[row]] = predicted[row];
    if (round->least_score > 0)
        round->losses[candidate] +=
            (uint64_t)(units_of_loss * loss_of(validation, round, fold, predicted));
}

typedef struct {
    const ht_validation *validation;
    const ht_round *rounds;
    size_t count;
} batch;

/* Tasks of one fold follow each other, so that its data stays in the processor's cache. */
static void run_fold(void *context, size_t task, G_GNUC_UNUSED int worker) {
    const batch *work = context;
    const ht_validation *validation = work->validation;
    const ht_grid *grid = validation->grid;
    const ht_round *round = &work->rounds[task % work->count];
    size_t place = task / work->count, chain = place % grid->chain_count;
    size_t first = chain * grid->learner_count;
    g_autofree bool *is_due = g_new(bool, grid->learner_count);
    for (size_t i = 0; i < grid->learner_count; i++) {
        bool is_wanted = !round->wanted || round->wanted[first + i];
        double most = 1 - (double)round->losses[first + i] / units_of_loss;
        is_due[i] = is_wanted && most >= round->least_score;
        ht_meter_add(validation->meter, is_wanted && !is_due[i]);
    }
    if (!memchr(is_due, true, grid->learner_count))
        return;
    ht_fold *fold = ht_fold_take(validation, round, chain, (int)(place / grid->chain_count));
    if (grid->tunes)
        tune_fold(validation, round, fold, chain, is_due);
    for (size_t i = 0; i < grid->learner_count; i++)
        if (is_due[i]) {
            predict_fold(validation, round, fold, first + i);
            ht_meter_add(validation->meter, 1);
        }
    ht_fold_release(validation, fold);
}

void ht_validation_run(const ht_validation *validation, const ht_round *rounds, size_t count) {
    ht_parallel_for(count * rounds->fold_count * validation->grid->chain_count, validation->threads,
                    run_fold, &(batch){validation, rounds, count});
}

double ht_balanced_accuracy(const int *classes, const int *predictions, size_t rows) {
    int sizes[HT_MAX_CLASSES] = {0}, hits[HT_MAX_CLASSES] = {0}, present = 0;
    for (size_t row = 0; row < rows; row++) {
        present += sizes[classes[row]]++ == 0;
        hits[classes[row]] += predictions[row] == classes[row];
    }
    double recalls = 0;
    for (int label = 0; label < HT_MAX_CLASSES; label++)
        recalls += (double)hits[label] / MAX(sizes[label], 1);
    return recalls / present;
}
