/* `run` classifies the features.csv that it has just written, by the same steps as `classify`, so
 * the two always agree. Both check all they can before they touch the output folder. */
#include "pipeline/jobs.h"

#include "core/file.h"
#include "pipeline/found.h"
#include "pipeline/gather.h"
#include "pipeline/joints.h"
#include "pipeline/measure.h"
#include "pipeline/results.h"
#include "report/report.h"

#include <handtrace/run.h>

static const char FEATURES_NAME[] = "features.csv";

typedef struct {
    const char *command, *out_folder;
    GPtrArray *file_names; /* all that may be written */
    const ht_progress *progress;
    ht_progress recorded; /* passes notes on, and keeps them for run.json */
    ht_study *study;
    GArray *measured; /* an outcome for each row of the study */
    ht_found *found;  /* NULL without --split-trials */
    bool gathers_samples;
    ht_results results;
} job_state;

static void record_note(void *context, const char *message) {
    job_state *job = context;
    g_ptr_array_add(job->results.notes, g_strdup(message));
    ht_progress_note(job->progress, "%s", message);
}

static void pass_step(void *context, const char *stage, size_t done, size_t total) {
    ht_progress_step(((job_state *)context)->progress, stage, done, total);
}

static job_state *job_new(const char *command, const char *input, const char *out_folder,
                          const ht_settings *settings, const ht_progress *progress) {
    job_state *job = g_new(job_state, 1);
    *job =
        (job_state){command,
                    out_folder,
                    g_ptr_array_new(),
                    progress,
                    .recorded = {pass_step, record_note, job},
                    .results = {input, *settings, .notes = g_ptr_array_new_with_free_func(g_free)}};
    g_ptr_array_add(job->file_names, (char *)HT_REPORT_NAME);
    for (const ht_score_table *table = ht_score_tables; table->name; table++)
        g_ptr_array_add(job->file_names, (char *)table->name);
    return job;
}

static void job_free(job_state *job) {
    ht_evaluation_free(job->results.evaluation);
    ht_labelled_free(job->results.labelled);
    ht_table_free(job->results.features);
    g_clear_pointer(&job->results.outcomes, g_array_unref);
    ht_found_free(job->found);
    g_clear_pointer(&job->measured, g_array_unref);
    g_ptr_array_unref(job->results.notes);
    g_ptr_array_unref(job->file_names);
    ht_study_free(job->study);
    g_free(job);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(job_state, job_free)

static bool read_features(ht_results *results, const char *path, ht_error *error) {
    const char *const expected[] = {"participant", "trial", results->settings.columns.label,
                                    results->settings.columns.group, NULL};
    results->features = ht_table_read(path, expected, error);
    return results->features != NULL;
}

/* `row` is the outcome's row of the table of features, which the classifiers did not take. */
static void explain_unlabelled(const job_state *job, size_t row, ht_outcome *outcome) {
    const ht_table *table = job->results.features;
    const ht_labelled *labelled = job->results.labelled;
    const char *exclude = ht_table_cell(table, row, labelled->exclude_column);
    int empty_column = *outcome->condition ? labelled->group_column : labelled->label_column;
    if (ht_cell_excludes(exclude)) {
        ht_outcome_exclude(outcome, exclude);
        return;
    }
    ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "it has no value in the column '%s'",
                    table->header->names[empty_column]);
    ht_outcome_tell(outcome, job->progress);
}

/* The rows of the table of features are the outcomes that are still in use, in order. */
static bool choose_labelled(job_state *job, ht_error *error) {
    ht_results *results = &job->results;
    results->labelled =
        ht_labelled_new(results->features, &results->settings.columns, &job->recorded, error);
    if (!results->labelled)
        return false;
    const GArray *taken = results->labelled->table_rows;
    for (size_t i = 0, row = 0, next = 0; i < results->outcomes->len; i++) {
        if (HT_OUTCOME(results->outcomes, i)->fate != HT_FATE_USED)
            continue;
        if (next < taken->len && g_array_index(taken, size_t, next) == row)
            next++;
        else
            explain_unlabelled(job, row, HT_OUTCOME(results->outcomes, i));
        row++;
    }
    return true;
}

static bool evaluate(job_state *job, ht_error *error) {
    ht_results *results = &job->results;
    results->evaluation = ht_evaluate(&results->labelled->rows, &results->settings.evaluation,
                                      &results->settings.work, &job->recorded, error);
    if (!results->evaluation)
        ht_error_prefix(error, "%s", results->features->header->path);
    return results->evaluation != NULL;
}

static ht_report_trial report_trial(const ht_outcome *outcome, GStringChunk *text) {
    g_autofree char *line = g_strdup_printf("line %zu", outcome->line);
    return (ht_report_trial){
        .participant = *outcome->participant ? outcome->participant : NULL,
        .trial = *outcome->trial ? outcome->trial : NULL,
        .source = *outcome->video ? outcome->video : g_string_chunk_insert(text, line),
        .condition = *outcome->condition ? outcome->condition : NULL,
        .left_out = outcome->reason,
        .clock = outcome->clock,
        .frames_per_second = outcome->frames_per_second,
        .by_fields = outcome->by_fields,
        .frames = outcome->frames,
        .way = outcome->way,
        .example = outcome->example ? outcome->example->trial : NULL,
        .start = outcome->start,
        .movement = outcome->measurement ? &outcome->measurement->summary : NULL,
    };
}

static bool write_report(job_state *job, char **answer, ht_error *error) {
    ht_results *results = &job->results;
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autofree ht_report_trial *trials = g_new(ht_report_trial, results->outcomes->len);
    size_t trial_count = 0;
    for (guint i = 0; i < results->outcomes->len; i++) {
        const ht_outcome *outcome = HT_OUTCOME(results->outcomes, i);
        /* A return that was set aside is no lost trial. */
        if (!outcome->split_from || outcome->fate != HT_FATE_EXCLUDED)
            trials[trial_count++] = report_trial(outcome, text);
    }
    const ht_study_files *files = job->study ? job->study->files : NULL;
    g_autofree char *whole_path =
        g_canonicalize_filename(files && files->trials ? files->folder : results->input, NULL);
    g_autofree char *title = g_filename_display_basename(whole_path);
    ht_setting_groups groups = ht_settings_groups(&results->settings, results->stages);
    const ht_labelled_rows *rows = results->evaluation ? &results->labelled->rows : NULL;
    ht_report_input input = {
        .title = title,
        .simulated = results->settings.simulated,
        .in_video_pixels = (results->stages & HT_STAGE_TRACK) != 0,
        .joint = results->settings.analysed,
        .trials = trials,
        .trial_count = trial_count,
        .recordings =
            job->found ? (const ht_recording_summary *const *)job->found->recordings->pdata : NULL,
        .recording_count = job->found ? job->found->recordings->len : 0,
        .label_name = rows ? rows->label_name : results->settings.columns.label,
        .evaluation = results->evaluation,
        .table = rows,
        .not_classified = results->not_classified.kind ? results->not_classified.message : NULL,
        .smoothing = job->study ? &results->settings.smoothing : NULL,
        .segmenting = job->study ? &results->settings.segmenting : NULL,
        .settings = groups.list,
    };
    if (!ht_output_write(job->out_folder, HT_REPORT_NAME, ht_report_page(&input), error))
        return false;
    *answer = ht_report_answer(&input);
    return true;
}

static bool write_results(job_state *job, char **answer, ht_error *error) {
    for (const ht_score_table *table = ht_score_tables; job->results.evaluation && table->name;
         table++)
        if (!ht_output_write(job->out_folder, table->name, table->make(&job->results), error))
            return false;
    if (!write_report(job, answer, error))
        return false;
    g_autoptr(json_t) record = ht_results_record(&job->results, *answer);
    return ht_output_record(job->out_folder, job->command, job->file_names, record, error);
}

static void plan_samples(job_state *job) {
    const char *folder = job->study->files->folder;
    job->gathers_samples = !folder || !ht_file_is_same(job->out_folder, folder);
    if (!job->gathers_samples) {
        ht_progress_note(&job->recorded,
                         "no %s is written into the study's own folder, where it would take the "
                         "recordings' place; give -o another folder to get one",
                         HT_SAMPLES_NAME);
        return;
    }
    g_ptr_array_add(job->file_names, (char *)HT_SAMPLES_NAME);
    g_ptr_array_add(job->file_names, (char *)HT_SAMPLES_DRAFT_NAME);
}

static bool prepare_study(job_state *job, ht_error *error) {
    ht_results *results = &job->results;
    ht_settings *settings = &results->settings;
    if (!ht_evaluation_check(&settings->evaluation, error))
        return false;
    const ht_study *study = job->study =
        ht_study_read(results->input, ht_joints_foremost(settings->joint), &job->recorded, error);
    /* A column that splitting adds can only be checked afterwards. */
    bool splits = settings->splitting.is_wanted;
    bool has_label =
        settings->columns.label && !(splits && ht_found_adds_column(settings->columns.label));
    ht_column_settings known = settings->columns;
    known.group = splits && ht_found_adds_column(known.group) ? NULL : known.group;
    if (study && has_label && !study->files->trials)
        return ht_fail(error,
                       "%s: the label '%s' must be a column of a trials.csv, with 'participant' "
                       "and 'trial'; write one and name its folder, or leave --label out",
                       results->input, settings->columns.label);
    if (!study || (has_label && !ht_labelled_check(study->table, &known, error)))
        return false;
    results->stages = study->samples ? HT_STAGES_ALL & ~HT_STAGE_TRACK : HT_STAGES_ALL;
    job->measured = ht_study_plan(study, settings, &job->recorded, error);
    if (!job->measured)
        return false;
    g_ptr_array_add(job->file_names, (char *)FEATURES_NAME);
    if (!study->samples)
        ht_output_name_tracks(job->measured, job->file_names);
    if (!study->samples || splits)
        plan_samples(job);
    if (splits)
        g_ptr_array_add(job->file_names, (char *)HT_FOUND_NAME);
    return ht_output_claim(job->out_folder, job->command,
                           study->samples ? study->files->samples : results->input, job->file_names,
                           error);
}

static bool list_found(job_state *job, ht_error *error) {
    const ht_found *found = job->found = ht_found_new(job->study, job->measured, job->progress);
    const char *label = job->results.settings.columns.label;
    int column = label ? ht_header_find(found->table->header, label) : HT_NO_COLUMN;
    for (guint row = 0; row < found->outcomes->len; row++)
        HT_OUTCOME(found->outcomes, row)->condition = ht_table_cell(found->table, row, column);
    ht_progress_note(&job->recorded,
                     "%s lists the trials; to label them, save a copy as trials.csv beside %s, add "
                     "your columns, and run that folder",
                     HT_FOUND_NAME, job->gathers_samples ? "it" : "the samples of a run");
    return ht_output_write(job->out_folder, HT_FOUND_NAME, ht_trials_table(found->table), error);
}

static bool measure_study(job_state *job, ht_error *error) {
    const ht_settings *settings = &job->results.settings;
    if (!ht_study_measure(job->study, settings, job->out_folder, job->progress, job->measured,
                          error) ||
        (settings->splitting.is_wanted && !list_found(job, error)))
        return false;
    job->results.outcomes = g_array_ref(job->found ? job->found->outcomes : job->measured);
    const ht_table *trials = job->found ? job->found->table : job->study->table;
    return ht_output_write(job->out_folder, FEATURES_NAME,
                           ht_features_table(trials, job->results.outcomes), error) &&
           (!job->gathers_samples ||
            ht_gather_samples(job->study, job->measured, settings, job->out_folder, error));
}

bool ht_run_study(const char *input, const char *out_folder, const ht_settings *settings,
                  const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(job_state) job = job_new("run", input, out_folder, settings, progress);
    ht_results *results = &job->results;
    if (!prepare_study(job, error) || !measure_study(job, error))
        return false;
    g_autofree char *features_path = g_build_filename(out_folder, FEATURES_NAME, NULL);
    ht_error obstacle = {HT_ERROR_INPUT, "no trial has features"};
    if (settings->columns.label && !(ht_outcomes_count(results->outcomes, HT_FATE_USED) > 0 &&
                                     read_features(results, features_path, &obstacle) &&
                                     choose_labelled(job, &obstacle) && evaluate(job, &obstacle)))
        results->not_classified = obstacle;
    if (!write_results(job, answer, error) || !ht_outcomes_check(results->outcomes, error))
        return false;
    return !results->not_classified.kind ||
           ht_fail(error, "cannot classify: %s", results->not_classified.message);
}

static GArray *outcomes_of_rows(const ht_table *table, const char *label) {
    int participant = ht_header_find(table->header, "participant");
    int trial = ht_header_find(table->header, "trial");
    int condition = ht_header_find(table->header, label);
    GArray *outcomes = ht_outcomes_new(table->rows);
    for (size_t row = 0; row < table->rows; row++)
        *HT_OUTCOME(outcomes, row) = (ht_outcome){
            ht_table_cell(table, row, participant), ht_table_cell(table, row, trial), "",
            ht_table_cell(table, row, condition), .line = ht_table_line(table, row)};
    return outcomes;
}

bool ht_classify_table(const char *input, const char *out_folder, const ht_settings *settings,
                       const ht_progress *progress, char **answer, ht_error *error) {
    if (!settings->columns.label)
        return ht_fail_usage(error, "name the column of conditions, with --label COL");
    g_autoptr(job_state) job = job_new("classify", input, out_folder, settings, progress);
    ht_results *results = &job->results;
    results->stages = HT_STAGE_CLASSIFY | HT_STAGE_WORK;
    if (!ht_evaluation_check(&settings->evaluation, error) ||
        !read_features(results, input, error) || !ht_table_check_repeats(results->features, error))
        return false;
    results->outcomes = outcomes_of_rows(results->features, settings->columns.label);
    return choose_labelled(job, error) &&
           ht_output_claim(out_folder, job->command, input, job->file_names, error) &&
           evaluate(job, error) && write_results(job, answer, error);
}

typedef struct {
    const ht_run_option *options;
    size_t count;
} option_list;

static bool set_options(void *context, ht_settings *settings, ht_error *error) {
    const option_list *list = context;
    ht_setting_groups groups = ht_settings_groups(settings, HT_STAGES_ALL);
    for (size_t i = 0; i < list->count; i++)
        if (!ht_options_set(groups.list, list->options[i].name, list->options[i].value, error))
            return false;
    return true;
}

bool ht_run(const char *study, const char *out_folder, const ht_run_option *options,
            size_t option_count, const ht_progress *progress, ht_error *error) {
    option_list list = {options, option_count};
    ht_settings settings;
    g_autofree char *answer = NULL;
    return ht_settings_for_study(&settings, study, set_options, &list, error) &&
           ht_run_study(study, out_folder, &settings, progress, &answer, error);
}
