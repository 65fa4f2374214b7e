#include "predict/menu/model.h"

#include "core/linalg.h"
#include "core/parallel.h"
#include "stats/moments.h"

enum {
    LEAST_BRANCHES = 3
};

typedef struct {
    const ht_menu_log *log;
    const ht_menu_settings *settings;
    ht_menu_model *model;
    uint64_t seed;
    int *branches, *user_folds, *branch_folds; /* per task */
    ht_matrix *of_new_users, *of_new_branches; /* held-out predictions */
    ht_error *errors;                          /* per member */
} training;

ht_matrix *ht_menu_member_predict(const ht_menu_member *member, const ht_menu_inputs *inputs) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(int));
    for (int task = 0; task < (int)inputs->named->rows; task++)
        g_array_append_val(all, task);
    g_autoptr(ht_matrix) encoded = ht_menu_encode(&member->encoder, inputs);
    ht_matrix *predicted = ht_matrix_new(all->len, member->fit->shape.outputs);
    ht_menu_apply(&(ht_menu_view){&member->encoder, inputs, encoded, 0}, member->fit, all,
                  predicted);
    return predicted;
}

static void fit_member(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const training *job = context;
    const ht_menu_log *log = job->log;
    ht_menu_member *member = &job->model->members[index];
    int fold = (int)index - 1;
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(int));
    for (int task = 0; task < (int)log->count; task++)
        if (!log->left_out[task] && job->user_folds[task] != fold &&
            job->branch_folds[task] != fold)
            g_array_append_val(tasks, task);
    if (tasks->len == 0) {
        ht_error_set(&job->errors[index], HT_ERROR_INPUT,
                     "%s: has too few tasks to hold out both users and branches; add more",
                     log->table->header->path);
        return;
    }
    member->encoder = ht_menu_encoder_fit(log, tasks, job->settings->components);
    g_autoptr(ht_matrix) encoded = ht_menu_encode(&member->encoder, log->inputs);
    member->fit =
        ht_menu_learn(&(ht_menu_view){&member->encoder, log->inputs, encoded, 0}, log->measures,
                      tasks, job->settings, job->seed, &job->errors[index]);
    if (!member->fit || index == 0)
        return;
    g_autoptr(ht_matrix) predicted = ht_menu_member_predict(member, log->inputs);
    for (size_t i = 0; i < predicted->rows * predicted->columns; i++) {
        if (job->user_folds[i / predicted->columns] == fold)
            job->of_new_users->values[i] = predicted->values[i];
        if (job->branch_folds[i / predicted->columns] == fold)
            job->of_new_branches->values[i] = predicted->values[i];
    }
}

/* The root mean square of the groups' means, less what the scatter of their tasks adds to it. */
static double spread_of_groups(const ht_menu_log *log, const double *values, const int *groups,
                               int group_count) {
    g_autofree ht_moments *means = g_new0(ht_moments, group_count);
    for (size_t i = 0; i < log->count; i++)
        if (!log->left_out[i])
            ht_moments_add(&means[groups[i]], values[i]);
    double within = 0, freedom = 0;
    for (int group = 0; group < group_count; group++) {
        within += means[group].squares;
        freedom += fmax(0, means[group].count - 1);
    }
    ht_moments squares = {0};
    for (int group = 0; group < group_count; group++)
        ht_moments_add(&squares, pow(ht_moments_mean(&means[group]), 2) -
                                     within / fmax(1, freedom) / means[group].count);
    return sqrt(fmax(0, squares.mean));
}

static ht_menu_misses measure_misses(const training *job, size_t output) {
    const ht_menu_log *log = job->log;
    int users = (int)log->user_names->len;
    g_autofree double *residuals = g_new(double, log->count);
    ht_moments truth = {0};
    double squares = 0;
    for (size_t i = 0; i < log->count; i++) {
        residuals[i] = HT_AT(log->measures, i, output) - HT_AT(job->of_new_users, i, output);
        if (log->left_out[i])
            continue;
        ht_moments_add(&truth, HT_AT(log->measures, i, output));
        squares += residuals[i] * residuals[i];
    }
    ht_menu_misses misses = {spread_of_groups(log, residuals, log->users, users),
                             .mean = truth.mean, .r2 = 1 - squares / truth.squares};
    for (size_t i = 0; i < log->count; i++)
        residuals[i] = HT_AT(log->measures, i, output) - HT_AT(job->of_new_branches, i, output);
    misses.branch = spread_of_groups(log, residuals, job->branches, job->model->branch_count);
    return misses;
}

static void survey(training *job) {
    const ht_menu_log *log = job->log;
    ht_menu_model *model = job->model;
    g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);
    for (size_t input = 0; input < HT_MENU_INPUTS; input++) {
        model->ranges[0][input] = INFINITY;
        model->ranges[1][input] = -INFINITY;
    }
    for (size_t i = 0; i < log->count; i++) {
        if (log->left_out[i])
            continue;
        void *branch = (void *)ht_menu_ancestor(log->tasks[i].target, 1);
        if (!g_hash_table_contains(numbers, branch))
            g_hash_table_insert(numbers, branch, GINT_TO_POINTER(model->branch_count++));
        job->branches[i] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, branch));
        for (size_t input = 0; input < HT_MENU_INPUTS; input++) {
            double value = HT_AT(log->inputs->named, i, input);
            model->ranges[0][input] = fmin(model->ranges[0][input], value);
            model->ranges[1][input] = fmax(model->ranges[1][input], value);
        }
    }
    model->user_count = log->scored_users;
    model->session_tasks = (int)(log->count / log->user_names->len);
}

static bool fit_members(training *job, int threads, ht_error *error) {
    const ht_menu_log *log = job->log;
    ht_menu_model *model = job->model;
    if (model->branch_count < LEAST_BRANCHES)
        return ht_fail(error,
                       "%s: has tasks under only %d top-level item(s); judging a new design takes "
                       "%d or more. If one line of the menu holds all others, remove it",
                       log->table->header->path, model->branch_count, LEAST_BRANCHES);
    int folds = MIN(job->settings->folds, MIN(model->user_count, model->branch_count));
    ht_menu_deal(log, log->users, (int)log->user_names->len, folds, ht_random_stream(job->seed, 0),
                 job->user_folds);
    ht_menu_deal(log, job->branches, model->branch_count, folds, ht_random_stream(job->seed, 1),
                 job->branch_folds);
    model->member_count = (size_t)folds + 1;
    model->members = g_new0(ht_menu_member, model->member_count);
    g_autofree ht_error *errors = job->errors = g_new(ht_error, model->member_count);
    ht_parallel_for(model->member_count, threads, fit_member, job);
    for (size_t i = 0; i < model->member_count; i++)
        if (!model->members[i].fit) {
            *error = errors[i];
            return false;
        }
    return true;
}

ht_menu_model *ht_menu_train(const ht_menu_log *log, const ht_menu_settings *settings,
                             const ht_work_settings *work, ht_error *error) {
    g_autoptr(ht_menu_model) model = g_new(ht_menu_model, 1);
    *model = (ht_menu_model){.measures = settings->measures,
                             .previous_tasks = settings->previous_tasks,
                             .signature = ht_lexicon_signature(log->lexicon)};
    g_autofree int *branches = g_new0(int, log->count);
    g_autofree int *user_folds = g_new(int, log->count);
    g_autofree int *branch_folds = g_new(int, log->count);
    g_autoptr(ht_matrix) of_new_users = ht_matrix_new(log->count, log->outputs.count);
    g_autoptr(ht_matrix) of_new_branches = ht_matrix_new(log->count, log->outputs.count);
    training job = {log,        settings,     model,        (uint64_t)work->seed, branches,
                    user_folds, branch_folds, of_new_users, of_new_branches,      NULL};
    survey(&job);
    if (!ht_linalg_load(error) || !fit_members(&job, work->threads, error))
        return NULL;
    for (size_t output = 0; output < log->outputs.count; output++)
        model->misses[output] = measure_misses(&job, output);
    return g_steal_pointer(&model);
}

void ht_menu_model_free(ht_menu_model *model) {
    if (!model)
        return;
    for (size_t i = 0; i < model->member_count; i++) {
        ht_menu_encoder_clear(&model->members[i].encoder);
        g_clear_pointer(&model->members[i].fit, ht_fit_free);
    }
    g_free(model->members);
    json_decref(model->signature);
    g_free(model);
}
