#include "predict/folds.h"

#include "classifiers/meter.h"
#include "core/parallel.h"

static int group_of(const ht_grasp_selection *chosen, size_t row, bool by_user) {
    int reach = chosen->examples->list[chosen->indices[row]].reach;
    return by_user ? chosen->examples->reaches->list[reach].user : reach;
}

/* Numbers each example's group in the order of first appearance, and gives their count. */
static size_t number_groups(const ht_grasp_selection *chosen, bool by_user, int *numbers) {
    const ht_grasp_reaches *reaches = chosen->examples->reaches;
    g_autofree int *seen_as = g_new0(int, by_user ? (size_t)reaches->user_count : reaches->count);
    int count = 0;
    for (size_t row = 0; row < chosen->count; row++) {
        int *seen = &seen_as[group_of(chosen, row, by_user)];
        *seen = *seen ? *seen : ++count;
        numbers[row] = *seen - 1;
    }
    return (size_t)count;
}

size_t ht_grasp_count_groups(const ht_grasp_selection *chosen, bool by_user) {
    g_autofree int *numbers = g_new(int, chosen->count);
    return number_groups(chosen, by_user, numbers);
}

static int deal_folds(const ht_grasp_folding *folding, const ht_grasp_selection *chosen, int seed,
                      int *folds) {
    size_t groups = number_groups(chosen, folding->by_user, folds);
    int count = (int)MIN((size_t)folding->fold_count, groups);
    g_autofree int *dealt = g_new(int, groups);
    for (size_t i = 0; i < groups; i++)
        dealt[i] = (int)i % MAX(count, 1);
    ht_random random = ht_random_stream((uint64_t)seed, 0);
    ht_random_shuffle(&random, dealt, groups);
    for (size_t row = 0; row < chosen->count; row++)
        folds[row] = dealt[folds[row]];
    return count;
}

typedef struct {
    const ht_grasp_folding *folding;
    const ht_grasp_selection *chosen;
    const int *folds;
    ht_work_settings work;
    ht_grasp_blend *whole;
    ht_matrix *held_out;
    ht_error *errors; /* for each task */
    ht_meter meter;
} fitting;

static ht_grasp_selection select_fold(const fitting *job, int fold, bool inside, int *indices) {
    ht_grasp_selection part = {job->chosen->examples, indices, 0};
    for (size_t row = 0; row < job->chosen->count; row++)
        if ((job->folds[row] == fold) == inside)
            indices[part.count++] = job->chosen->indices[row];
    return part;
}

/* Task 0, the longest, leaves out nothing. */
static void fit_task(void *context, size_t task, G_GNUC_UNUSED int worker) {
    fitting *job = context;
    int fold = (int)task - 1;
    g_autofree int *indices = g_new(int, job->chosen->count);
    ht_grasp_selection training = select_fold(job, fold, false, indices);
    g_autoptr(ht_grasp_blend) blend =
        job->folding->fit(job->folding->start, &training, &job->work, &job->errors[task]);
    ht_meter_add(&job->meter, 1);
    if (task == 0)
        job->whole = g_steal_pointer(&blend);
    if (!blend)
        return;
    ht_grasp_selection unseen = select_fold(job, fold, true, indices);
    g_autoptr(ht_matrix) outputs = ht_grasp_blend_predict_all(blend, &unseen, job->work.threads);
    for (size_t row = 0, next = 0; row < job->chosen->count; row++)
        if (job->folds[row] == fold)
            memcpy(&HT_AT(job->held_out, row, 0), &HT_AT(outputs, next++, 0),
                   outputs->columns * sizeof(double));
}

ht_grasp_blend *ht_grasp_fit_folds(const ht_grasp_folding *folding,
                                   const ht_grasp_selection *chosen, const ht_work_settings *work,
                                   ht_matrix **held_out, ht_error *error) {
    g_autofree int *folds = g_new(int, chosen->count);
    int tasks = 1 + deal_folds(folding, chosen, work->seed, folds);
    g_autofree ht_error *errors = g_new0(ht_error, tasks);
    *held_out = tasks > 1
                    ? ht_matrix_new(chosen->count, ht_grasp_target_width(chosen->examples->target))
                    : NULL;
    fitting job = {folding, chosen,    folds,  {MAX(work->threads / tasks, 1), work->seed},
                   NULL,    *held_out, errors, {folding->progress, .owner = g_thread_self()}};
    ht_meter_expect(&job.meter, (size_t)tasks);
    ht_parallel_for((size_t)tasks, work->threads, fit_task, &job);
    for (int task = 0; task < tasks; task++)
        if (errors[task].kind != HT_ERROR_NONE) {
            *error = errors[task];
            g_clear_pointer(&job.whole, ht_grasp_blend_free);
            break;
        }
    return job.whole;
}
