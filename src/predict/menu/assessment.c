#include "predict/menu/assessment.h"

#include "core/linalg.h"
#include "core/parallel.h"
#include "predict/menu/learner.h"
#include "stats/tests.h"

static const ht_menu_run ablations[HT_MENU_RUNS - HT_MENU_FIRST_ABLATION] = {
    {.without = "meaning", .hidden = HT_MENU_MEANING},
    {.without = "organisation", .hidden = HT_MENU_ORGANISATION},
    {.without = "user scores", .hidden = HT_MENU_USER},
    {.without = "history", .hidden = HT_MENU_HISTORY},
    {.without = "meaning and organisation", .hidden = HT_MENU_MEANING | HT_MENU_ORGANISATION},
};

typedef struct {
    GArray *training, *held_out;
    ht_menu_encoder encoder;
    ht_matrix *encoded;
} fold;

typedef struct {
    ht_menu_assessment *assessment;
    fold *folds;
    uint64_t seed;
    ht_error *errors; /* per fit */
    bool *failed;
} validation;

static void prepare_fold(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const validation *job = context;
    const ht_menu_assessment *assessment = job->assessment;
    const ht_menu_log *log = assessment->log;
    fold *part = &job->folds[index];
    part->training = g_array_new(false, false, sizeof(int));
    part->held_out = g_array_new(false, false, sizeof(int));
    for (int task = 0; task < (int)log->count; task++)
        if (!log->left_out[task])
            g_array_append_val(
                assessment->folds[task] == (int)index ? part->held_out : part->training, task);
    part->encoder = ht_menu_encoder_fit(log, part->training, assessment->settings->components);
    part->encoded = ht_menu_encode(&part->encoder, log->inputs);
    g_autoptr(ht_matrix) known =
        ht_matrix_rows(log->measures, (const int *)part->training->data, part->training->len);
    g_autoptr(ht_matrix) means = ht_matrix_means(known);
    for (guint i = 0; i < part->held_out->len; i++)
        for (size_t output = 0; output < means->columns; output++)
            HT_AT(assessment->runs[HT_MENU_MEAN].predicted, g_array_index(part->held_out, int, i),
                  output) = means->values[output];
}

static void fit_fold(void *context, size_t index, G_GNUC_UNUSED int worker) {
    const validation *job = context;
    const ht_menu_assessment *assessment = job->assessment;
    size_t number = index % (size_t)assessment->fold_count;
    const fold *part = &job->folds[number];
    const ht_menu_run *run = &assessment->runs[1 + index / (size_t)assessment->fold_count];
    ht_menu_settings settings = *assessment->settings;
    settings.model = run->model;
    ht_menu_view view = {&part->encoder, assessment->log->inputs, part->encoded, run->hidden};
    g_autoptr(ht_fit) fit = ht_menu_learn(&view, assessment->log->measures, part->training,
                                          &settings, job->seed << 8 | number, &job->errors[index]);
    job->failed[index] = !fit;
    if (fit)
        ht_menu_apply(&view, fit, part->held_out, run->predicted);
}

static bool validate(ht_menu_assessment *assessment, const ht_work_settings *work,
                     ht_error *error) {
    size_t count = (size_t)assessment->fold_count, fits = count * (HT_MENU_RUNS - 1);
    g_autofree fold *folds = g_new(fold, count);
    g_autofree ht_error *errors = g_new(ht_error, fits);
    g_autofree bool *failed = g_new(bool, fits);
    validation job = {assessment, folds, (uint64_t)work->seed, errors, failed};
    ht_parallel_for(count, work->threads, prepare_fold, &job);
    ht_parallel_for(fits, work->threads, fit_fold, &job);
    for (size_t i = 0; i < count; i++) {
        g_array_unref(folds[i].training);
        g_array_unref(folds[i].held_out);
        ht_menu_encoder_clear(&folds[i].encoder);
        g_free(folds[i].encoded);
    }
    for (size_t i = 0; i < fits; i++)
        if (failed[i]) {
            *error = errors[i];
            return false;
        }
    return true;
}

static double miss(const ht_menu_log *log, const ht_menu_run *run, size_t task, size_t output) {
    return HT_AT(run->predicted, task, output) - HT_AT(log->measures, task, output);
}

/* Users, not tasks, are independent, so the interval comes from each one's saving in squared error.
 */
static void score_run(const ht_menu_assessment *assessment, ht_menu_run *run, size_t output) {
    const ht_menu_log *log = assessment->log;
    const ht_menu_run *better = run->without ? assessment->chosen : run;
    const ht_menu_run *worse = run->without ? run : &assessment->runs[HT_MENU_MEAN];
    g_autofree double *savings = g_new0(double, log->user_names->len);
    ht_moments truth = {0}, saved = {0};
    double squares = 0, distance = 0;
    for (size_t i = 0; i < log->count; i++) {
        if (log->left_out[i])
            continue;
        ht_moments_add(&truth, HT_AT(log->measures, i, output));
        squares += pow(miss(log, run, i, output), 2);
        distance += fabs(miss(log, run, i, output));
        savings[log->users[i]] +=
            pow(miss(log, worse, i, output), 2) - pow(miss(log, better, i, output), 2);
    }
    for (guint user = 0; user < log->user_names->len; user++)
        if (!isnan(HT_AT(log->traits, user, HT_MENU_FIRST_MEAN)))
            ht_moments_add(&saved, savings[user] / truth.squares);
    double gain = saved.mean * saved.count;
    double reach = ht_t_reach(saved.count - 1) * sqrt(ht_moments_variance(&saved) * saved.count);
    ht_menu_score *score = &run->scores[output];
    *score = (ht_menu_score){1 - squares / truth.squares,  sqrt(squares / truth.count),
                             distance / truth.count,       gain,
                             {gain - reach, gain + reach}, false};
    score->is_shown =
        gain > reach && (run->without ? better->scores[output].is_shown : score->r2 > 0);
}

static GArray *correlate(const ht_matrix *traits) {
    GArray *all = g_array_new(false, false, sizeof(ht_menu_correlation));
    for (size_t first = traits->columns; first-- > 0;)
        for (size_t second = 0; second < first; second++) {
            ht_menu_correlation pair = {first, second,
                                        ht_pearson(traits->values + first, traits->values + second,
                                                   traits->rows, traits->columns),
                                        NAN};
            if (pair.pearson.count > 0)
                g_array_append_val(all, pair);
        }
    g_autofree double *adjusted = g_new(double, all->len);
    for (guint i = 0; i < all->len; i++)
        adjusted[i] = g_array_index(all, ht_menu_correlation, i).pearson.p_value;
    ht_adjust_false_discovery(adjusted, all->len);
    for (guint i = 0; i < all->len; i++)
        g_array_index(all, ht_menu_correlation, i).q_value = adjusted[i];
    return all;
}

static void plan_runs(ht_menu_assessment *assessment) {
    for (size_t i = 0; i < HT_MENU_RUNS; i++) {
        ht_menu_run *run = &assessment->runs[i];
        if (i >= HT_MENU_FIRST_ABLATION) {
            *run = ablations[i - HT_MENU_FIRST_ABLATION];
            run->model = assessment->settings->model;
        } else {
            run->model = i == HT_MENU_MEAN ? "mean" : ht_menu_model_choice(i - 1)->name;
            if (g_str_equal(run->model, assessment->settings->model))
                assessment->chosen = run;
        }
        run->predicted = ht_matrix_new(assessment->log->count, assessment->log->outputs.count);
    }
}

ht_menu_assessment *ht_menu_assess(const ht_menu_log *log, const ht_menu_settings *settings,
                                   const ht_work_settings *work, ht_error *error) {
    g_autoptr(ht_menu_assessment) assessment = g_new(ht_menu_assessment, 1);
    *assessment = (ht_menu_assessment){log, settings, g_new(int, log->count),
                                       .correlations = correlate(log->traits)};
    assessment->fold_count =
        ht_menu_deal(log, log->users, (int)log->user_names->len, settings->folds,
                     ht_random_stream((uint64_t)work->seed, 0), assessment->folds);
    assessment->user_count = (size_t)log->scored_users;
    plan_runs(assessment);
    if (!ht_linalg_load(error) || !validate(assessment, work, error))
        return NULL;
    for (size_t i = 0; i < HT_MENU_RUNS; i++)
        for (size_t output = 0; output < log->outputs.count; output++)
            score_run(assessment, &assessment->runs[i], output);
    return g_steal_pointer(&assessment);
}

void ht_menu_assessment_free(ht_menu_assessment *assessment) {
    if (!assessment)
        return;
    for (size_t i = 0; i < HT_MENU_RUNS; i++)
        g_free(assessment->runs[i].predicted);
    g_free(assessment->folds);
    g_array_unref(assessment->correlations);
    g_free(assessment);
}
