/* `run` classifies the features.csv that it has just written, by the same steps as `classify`, so
 * the two always agree. Both check all they can before they touch the output folder. */
#include "pipeline/jobs.h"

#include "core/file.h"
#include "pipeline/analysis/classification.h"
#include "pipeline/analysis/effects.h"
#include "pipeline/analysis/origin.h"
#include "pipeline/analysis/subpaths.h"
#include "pipeline/batch/shards.h"
#include "pipeline/clips/joints.h"
#include "pipeline/measuring/gather.h"
#include "pipeline/measuring/measure.h"
#include "pipeline/output/receipt.h"
#include "pipeline/run/files.h"
#include "pipeline/run/run_key.h"
#include "pipeline/run/whereabouts.h"
#include "pipeline/tracking/cache.h"
#include "pipeline/trials/length_unit.h"
#include "pipeline/trials/submovement_table.h"
#include "pipeline/trials/track_names.h"
#include "pipeline/trials/trial_tables.h"

typedef struct {
    const char *command, *out_folder;
    GPtrArray *file_names; /* all that may be written */
    GArray *measured;      /* an outcome for each row of the study */
    bool gathers_samples;
    ht_results results;
    ht_output *output;
    const ht_progress *outer; /* the caller's, to which `relayed` leads */
    ht_progress relayed;
    ht_run_summary summary;
} job_state;

static char *reworded(const job_state *job, const char *message) {
    return job->output ? ht_output_reword(job->output, message) : g_strdup(message);
}

static void relay_note(void *context, const char *message) {
    job_state *job = context;
    char *note = reworded(job, message);
    g_ptr_array_add(job->summary.told, note);
    ht_progress_note(job->outer, "%s", note);
}

static void record_note(void *context, const char *message) {
    job_state *job = context;
    g_ptr_array_add(job->results.notes, reworded(job, message));
    relay_note(job, message);
}

static void pass_step(void *context, const char *stage, size_t done, size_t total) {
    ht_progress_step(((job_state *)context)->outer, stage, done, total);
}

static job_state *job_new(const char *command, const char *input, const char *out_folder,
                          const ht_settings *settings, const ht_progress *progress) {
    job_state *job = g_new(job_state, 1);
    *job = (job_state){
        command,
        out_folder,
        g_ptr_array_new(),
        .results = {input, *settings, .notes = g_ptr_array_new_with_free_func(g_free),
                    .progress = &job->relayed, .recorded = {pass_step, record_note, job}},
        .outer = progress,
        .relayed = {pass_step, relay_note, job},
        .summary.told = g_ptr_array_new_with_free_func(g_free)};
    g_ptr_array_add(job->file_names, (char *)HT_REPORT_NAME);
    for (const ht_score_table *table = ht_score_tables; table->name; table++)
        if (!table->is_wanted || table->is_wanted(settings))
            g_ptr_array_add(job->file_names, (char *)table->name);
    if (settings->columns.label)
        g_ptr_array_add(job->file_names, (char *)HT_MODEL_NAME);
    if (settings->columns.label || settings->columns.factors)
        ht_effects_name_files(job->file_names);
    if (settings->subpaths.is_wanted)
        ht_subpaths_name_files(job->file_names);
    return job;
}

static void job_free(job_state *job) {
    json_decref(job->results.failed_shards);
    ht_evaluation_free(job->results.evaluation);
    ht_subpaths_free(job->results.subpaths);
    ht_embedding_free(job->results.embedding);
    ht_effects_free(job->results.effects);
    ht_factor_table_free(job->results.factors);
    ht_labelled_free(job->results.labelled);
    ht_table_free(job->results.features);
    g_clear_pointer(&job->results.outcomes, g_array_unref);
    ht_found_free(job->results.found);
    g_clear_pointer(&job->measured, g_array_unref);
    g_ptr_array_unref(job->results.notes);
    g_ptr_array_unref(job->file_names);
    ht_study_free(job->results.study);
    ht_cache_free(job->results.settings.cache);
    ht_output_free(job->output);
    g_ptr_array_unref(job->summary.told);
    g_free(job->summary.answer);
    g_free(job);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_state, job_free)

static bool write_results(job_state *job, char **answer, ht_error *error) {
    const char *draft = job->output->draft;
    ht_exports exports = {
        &job->results.settings.exports,  job->output, job->file_names, &job->results.recorded,
        job->results.settings.simulated, NULL};
    for (const ht_score_table *table = ht_score_tables; job->results.evaluation && table->name;
         table++) {
        GString *content = table->make(&job->results);
        if (content && !ht_output_write(draft, table->name, content, error))
            return false;
    }
    if (job->results.evaluation &&
        !ht_output_write(draft, HT_MODEL_NAME, ht_results_model(&job->results), error))
        return false;
    if (!ht_results_write_subpaths(&job->results, draft, error) ||
        !ht_results_write_effects(&job->results, draft, error) ||
        !ht_results_write_report(&job->results, &exports, &job->summary.answer, error))
        return false;
    g_autoptr(json_t) record = ht_results_record(&job->results, job->summary.answer);
    ht_whereabouts_record(record, job->out_folder, &job->results);
    if (!ht_receipt_retire(job->output, job->results.settings.work.threads, job->outer, error) ||
        !ht_output_commit(job->output, job->file_names, record, error))
        return false;
    *answer = g_strdup(job->summary.answer);
    return true;
}

/* A recording that is split has its own list of trials. */
static bool lists_tracked(const job_state *job) {
    return job->gathers_samples && job->results.study->files->trials &&
           !job->results.settings.splitting.is_wanted;
}

static void plan_samples(job_state *job) {
    const char *folder = job->results.study->files->folder;
    job->gathers_samples = !folder || !ht_file_is_same(job->out_folder, folder);
    if (!job->gathers_samples) {
        ht_progress_note(&job->results.recorded,
                         "no %s is written into the study's own folder, where it would take the "
                         "recordings' place; give -o another folder to get one",
                         HT_SAMPLES_NAME);
        return;
    }
    g_ptr_array_add(job->file_names, (char *)HT_SAMPLES_NAME);
    if (lists_tracked(job))
        g_ptr_array_add(job->file_names, (char *)HT_TRACKED_NAME);
}

static bool check_label(const ht_results *results, ht_error *error) {
    const ht_settings *settings = &results->settings;
    /* A column that splitting adds can only be checked afterwards. */
    bool splits = settings->splitting.is_wanted;
    if (!settings->columns.label || (splits && ht_found_adds_column(settings->columns.label)))
        return true;
    ht_column_settings known = settings->columns;
    known.group = splits && ht_found_adds_column(known.group) ? NULL : known.group;
    if (!results->study->files->trials)
        return ht_fail(error,
                       "%s: the label '%s' must be a column of a trials.csv, with 'participant' "
                       "and 'trial'; write one and name its folder ('handtrace init' drafts one "
                       "for videos), or leave --label out",
                       results->input, settings->columns.label);
    return ht_labelled_check(results->study->table, &known, &settings->features, error);
}

static bool read_study(ht_results *results, ht_error *error) {
    ht_settings *settings = &results->settings;
    ht_problems *problems = settings->problems;
    if (!(ht_evaluation_check(&settings->evaluation, error) ||
          ht_problems_pass(problems, 0, error)) ||
        !(ht_subpath_check(&settings->subpaths, error) || ht_problems_pass(problems, 0, error)))
        return false;
    settings->keeps_displacements = ht_evaluation_sequence_model(&settings->evaluation) != NULL;
    results->study = ht_study_read_past(results->input, ht_joints_foremost(settings->joint),
                                        &results->recorded, problems, error);
    return results->study &&
           (check_label(results, error) || ht_problems_pass(problems, 0, error)) &&
           (ht_factors_check(results->study->table, &settings->columns,
                             settings->splitting.is_wanted, error) ||
            ht_problems_pass(problems, 0, error));
}

static const char *source_of(const ht_results *results) {
    return results->study->samples ? results->study->files->samples : results->input;
}

/* Writes nothing. */
static bool plan_study(job_state *job, ht_error *error) {
    ht_results *results = &job->results;
    ht_settings *settings = &results->settings;
    settings->cache = job->out_folder ? ht_cache_new(job->out_folder, settings) : NULL;
    if (!read_study(results, error))
        return false;
    ht_study *study = results->study;
    bool splits = settings->splitting.is_wanted;
    results->stages = study->samples ? HT_STAGES_ALL & ~HT_STAGE_TRACK : HT_STAGES_ALL;
    job->measured = ht_study_plan(study, settings, &job->results.recorded, error);
    if (!job->measured)
        return false;
    g_ptr_array_add(job->file_names, (char *)HT_FEATURES_NAME);
    if (ht_length_unit_is_written(settings->length_unit))
        g_ptr_array_add(job->file_names, (char *)HT_UNITS_NAME);
    if (ht_features_are_extended(&settings->features))
        g_ptr_array_add(job->file_names, (char *)HT_SUBMOVEMENTS_NAME);
    if (!study->samples)
        ht_name_tracks(job->measured, job->file_names);
    if (!study->samples || splits)
        plan_samples(job);
    if (splits)
        g_ptr_array_add(job->file_names, (char *)HT_FOUND_NAME);
    return true;
}

static bool prepare_study(job_state *job, ht_error *error) {
    return plan_study(job, error) &&
           (job->output = ht_output_open(job->out_folder, job->command, source_of(&job->results),
                                         job->file_names, error));
}

bool ht_run_plan(const char *input, const char *out_folder, const ht_settings *settings,
                 const ht_progress *progress,
                 bool (*use)(void *context, const ht_planned_run *run, ht_error *error),
                 void *context, ht_error *error) {
    g_autoptr(job_state) job = job_new("run", input, out_folder, settings, progress);
    if (!plan_study(job, error))
        return false;
    ht_planned_run run = {job->results.study, &job->results.settings,   job->measured,
                          out_folder,         source_of(&job->results), job->file_names};
    return use(context, &run, error);
}

static bool list_found(job_state *job, ht_error *error) {
    const ht_found *found = job->results.found =
        ht_found_new(job->results.study, job->measured, job->results.progress);
    const char *label = job->results.settings.columns.label;
    int column = label ? ht_header_find(found->table->header, label) : HT_NO_COLUMN;
    for (guint row = 0; row < found->outcomes->len; row++)
        HT_OUTCOME(found->outcomes, row)->condition = ht_table_cell(found->table, row, column);
    ht_progress_note(&job->results.recorded,
                     "%s lists the trials; to label them, save a copy as trials.csv beside %s, add "
                     "your columns, and run that folder",
                     HT_FOUND_NAME, job->gathers_samples ? "it" : "the samples of a run");
    return ht_output_write(job->output->draft, HT_FOUND_NAME, ht_trials_table(found->table), error);
}

static bool measure_study(job_state *job, ht_error *error) {
    ht_settings *settings = &job->results.settings;
    const char *draft = job->output->draft;
    if (!ht_study_measure(job->results.study, settings, draft, job->results.progress, job->measured,
                          error) ||
        (settings->splitting.is_wanted && !list_found(job, error)))
        return false;
    job->results.outcomes =
        g_array_ref(job->results.found ? job->results.found->outcomes : job->measured);
    const ht_table *trials =
        job->results.found ? job->results.found->table : job->results.study->table;
    const char *unit =
        ht_length_unit_is_written(settings->length_unit) ? settings->length_unit : NULL;
    return ht_output_write(draft, HT_FEATURES_NAME,
                           ht_features_table(trials, job->results.outcomes, &settings->features),
                           error) &&
           (!unit || ht_output_write(draft, HT_UNITS_NAME, ht_units_table(settings), error)) &&
           (!ht_features_are_extended(&settings->features) ||
            ht_output_write(draft, HT_SUBMOVEMENTS_NAME,
                            ht_submovement_table(job->results.outcomes, unit), error)) &&
           (!lists_tracked(job) ||
            ht_output_write(draft, HT_TRACKED_NAME, ht_trials_table(trials), error)) &&
           (!job->gathers_samples ||
            ht_gather_samples(job->results.study, job->measured, settings, draft, error));
}

static void classify_study(job_state *job) {
    ht_results *results = &job->results;
    const ht_settings *settings = &results->settings;
    g_autofree char *features_path = g_build_filename(job->output->draft, HT_FEATURES_NAME, NULL);
    ht_error obstacle = {HT_ERROR_INPUT, "no trial has features"};
    if ((settings->columns.label || settings->columns.factors) &&
        !(ht_outcomes_count(results->outcomes, HT_FATE_USED) > 0 &&
          ht_results_read_features(results, features_path, &obstacle) &&
          ht_results_choose_rows(results, &obstacle) &&
          ht_results_find_effects(results, &obstacle) &&
          (!settings->columns.label || ht_results_classify(results, &obstacle))))
        results->not_classified = obstacle;
    ht_output_reword_error(job->output, &results->not_classified);
}

static bool check_results(const ht_results *results, ht_error *error) {
    if (!ht_outcomes_check(results->outcomes, error))
        return false;
    if (results->not_clustered.kind)
        return ht_fail(error, "cannot cluster: %s", results->not_clustered.message);
    if (results->not_classified.kind)
        return ht_fail(error, "cannot classify: %s", results->not_classified.message);
    return !results->failed_shards ||
           ht_fail(error,
                   "%zu of %d shards failed; this run did their work, so the results are whole",
                   json_array_size(results->failed_shards), results->settings.batch.after_shards);
}

static bool analyse(job_state *job, char **answer, ht_error *error) {
    if (!measure_study(job, error))
        return false;
    classify_study(job);
    if (!write_results(job, answer, error))
        return false;
    check_results(&job->results, &job->summary.failure);
    if (job->output->is_incomplete)
        job->summary.key = (ht_digest){0};
    ht_receipt_write(job->output, job->file_names, job->results.settings.work.threads,
                     &job->summary);
    return true;
}

static bool repeat_last_run(job_state *job, char **answer) {
    g_ptr_array_set_size(job->summary.told, 0);
    if (!ht_receipt_recall(job->output, job->results.settings.work.threads, &job->summary))
        return false;
    for (guint i = 0; i < job->summary.told->len; i++)
        ht_progress_note(job->outer, "%s", (const char *)job->summary.told->pdata[i]);
    ht_progress_note(job->outer, "nothing has changed since the last run, so its results stand");
    *answer = g_strdup(job->summary.answer);
    return true;
}

bool ht_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(job_state) job = job_new("run", input, out_folder, settings, progress);
    ht_digest tables = ht_tables_digest(input, out_folder);
    if (!prepare_study(job, error))
        return false;
    job->results.failed_shards = ht_shards_unfinished(&settings->batch, &job->results.recorded);
    bool was_steady = g_str_equal(tables.text, ht_tables_digest(input, out_folder).text);
    g_autoptr(GPtrArray) clips =
        job->results.study->samples ? g_ptr_array_new() : ht_outcomes_clips(job->measured);
    ht_cache *cache = job->results.settings.cache;
    if (!ht_cache_fill(cache, clips, progress, error))
        return false;
    if (was_steady)
        job->summary.key = ht_run_key(&job->results, job->measured, out_folder, &tables);
    if (!repeat_last_run(job, answer) && !analyse(job, answer, error)) {
        ht_output_reword_error(job->output, error);
        return false;
    }
    ht_cache_prune(cache, clips);
    if (job->summary.failure.kind)
        *error = job->summary.failure;
    return !job->summary.failure.kind;
}

bool ht_classify_table(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error) {
    if (!settings->columns.label && !settings->columns.factors)
        return ht_fail_usage(error, "name the column of conditions, with --label COL");
    const char *reader = ht_evaluation_sequence_model(&settings->evaluation);
    if (reader)
        return ht_fail_usage(error,
                             "'%s' reads the movements themselves, which a table of features "
                             "lacks; give it to 'handtrace run' with the study",
                             reader);
    g_autoptr(job_state) job = job_new("classify", input, out_folder, settings, progress);
    ht_results *results = &job->results;
    results->stages = HT_STAGE_CLASSIFY | HT_STAGE_WORK;
    if (!ht_evaluation_check(&settings->evaluation, error) ||
        !ht_results_read_features(results, input, error) ||
        !ht_length_unit_of_table(results->features, &results->settings.length_unit, error) ||
        !ht_table_check_repeats(results->features, error))
        return false;
    results->outcomes = ht_outcomes_of_rows(results->features, settings->columns.label);
    return ht_factors_check(results->features, &settings->columns, false, error) &&
           ht_results_choose_rows(results, error) && ht_results_find_effects(results, error) &&
           (job->output =
                ht_output_open(out_folder, job->command, input, job->file_names, error)) &&
           (!settings->columns.label || ht_results_classify(results, error)) &&
           write_results(job, answer, error);
}
