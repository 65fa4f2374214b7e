#include "classifiers/validation.h"

#include "core/parallel.h"

static const size_t kept_bytes_limit = (size_t)512 << 20, working_bytes_limit = (size_t)2 << 30;

static ht_fold *fold_new(const ht_validation *validation, const int *folds, int number) {
    const ht_matrix *features = validation->layout->table->features;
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
    fold->scales = ht_scales_fit(features, fold->training_rows, training);
    fold->training = ht_scales_apply(fold->scales, features, fold->training_rows, training);
    fold->held_out = ht_scales_apply(fold->scales, features, fold->held_out_rows, held_out);
    for (size_t i = 0; i < validation->list.count; i++)
        fold->prepared[i] =
            validation->list.models[i]->prepare(fold->training, &validation->settings->model);
    return fold;
}

static void fold_free(const ht_validation *validation, ht_fold *fold) {
    for (size_t i = 0; i < validation->list.count; i++)
        validation->list.models[i]->free_prepared(fold->prepared[i]);
    g_free(fold->training_rows);
    g_free(fold->scales);
    g_free(fold->training);
    g_free(fold->held_out);
    g_free(fold);
}

ht_fold *ht_fold_take(const ht_validation *validation, const int *folds, int number) {
    if (validation->kept && folds == validation->folds)
        return validation->kept[number];
    return fold_new(validation, folds, number);
}

void ht_fold_release(const ht_validation *validation, ht_fold *fold) {
    if (!validation->kept || validation->kept[fold->number] != fold)
        fold_free(validation, fold);
}

void *ht_fold_fit(const ht_validation *validation, const ht_fold *fold, size_t model,
                  const int *classes) {
    g_autofree int *training_classes = g_new(int, fold->training->rows);
    for (size_t i = 0; i < fold->training->rows; i++)
        training_classes[i] = classes[fold->training_rows[i]];
    ht_random random = ht_random_stream(validation->seed, HT_FIT_STREAM(fold->number));
    return validation->list.models[model]->fit(fold->prepared[model], training_classes,
                                               validation->layout->table->class_count, &random);
}

static void keep_fold(void *context, size_t number, G_GNUC_UNUSED int worker) {
    ht_validation *validation = context;
    validation->kept[number] = fold_new(validation, validation->folds, (int)number);
}

ht_validation *ht_validation_new(const ht_layout *layout, const ht_evaluation_settings *settings,
                                 const ht_model_list *list, const ht_work_settings *work) {
    const ht_matrix *features = layout->table->features;
    size_t fold_bytes = features->rows * features->columns * sizeof(double);
    size_t training_rows = features->rows - features->rows / layout->fold_count;
    for (size_t i = 0; i < list->count; i++)
        fold_bytes += list->models[i]->bytes(training_rows, features->columns, &settings->model);
    ht_validation *validation = g_new(ht_validation, 1);
    *validation = (ht_validation){
        .layout = layout,
        .settings = settings,
        .list = *list,
        .seed = work->seed,
        .threads = (int)CLAMP(working_bytes_limit / fold_bytes, 1, (size_t)work->threads),
        .folds = g_new(int, features->rows),
    };
    ht_layout_folds(layout, layout->table->classes, validation->seed, validation->folds);
    if (fold_bytes <= kept_bytes_limit / layout->fold_count) {
        validation->kept = g_new(ht_fold *, layout->fold_count);
        ht_parallel_for(layout->fold_count, validation->threads, keep_fold, validation);
    }
    return validation;
}

void ht_validation_free(ht_validation *validation) {
    for (int fold = 0; validation->kept && fold < validation->layout->fold_count; fold++)
        fold_free(validation, validation->kept[fold]);
    g_free(validation->kept);
    g_free(validation->folds);
    g_free(validation);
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
    const ht_round *round = &work->rounds[task % work->count];
    ht_fold *fold = ht_fold_take(validation, round->folds, (int)(task / work->count));
    size_t rows = fold->held_out->rows;
    g_autofree int *predicted = g_new(int, rows);
    g_autoptr(ht_matrix) support = ht_matrix_new(rows, validation->layout->table->class_count);
    for (size_t i = 0; i < validation->list.count; i++) {
        if (!round->predictions[i])
            continue;
        void *fitted = ht_fold_fit(validation, fold, i, round->classes);
        validation->list.models[i]->predict(fitted, fold->held_out, predicted, support);
        validation->list.models[i]->free_fitted(fitted);
        for (size_t row = 0; row < rows; row++)
            round->predictions[i][fold->held_out_rows[row]] = predicted[row];
    }
    ht_fold_release(validation, fold);
}

void ht_validation_run(const ht_validation *validation, const ht_round *rounds, size_t count) {
    ht_parallel_for(count * validation->layout->fold_count, validation->threads, run_fold,
                    &(batch){validation, rounds, count});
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
