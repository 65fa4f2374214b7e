#include "pipeline/grasp/evaluation.h"

#include "pipeline/grasp/reaches.h"
#include "pipeline/grasp/tables.h"
#include "pipeline/output/exports.h"
#include "pipeline/presets.h"
#include "pipeline/trials/records.h"
#include "predict/recipe.h"
#include "report/grasp.h"

static const char COMMAND[] = "grasp evaluate";

typedef struct {
    const char *input;
    ht_output *output;
    ht_settings settings;
    const ht_study_reaches *loaded;
    const ht_grasp_assessment *assessment;
    GPtrArray *file_names;
    const ht_progress *progress;
} evaluation_job;

/* With --lead, a reach may have windows before its onset alone. */
static void leave_out_unscored(const evaluation_job *job) {
    const ht_grasp_examples *examples = job->assessment->examples->pdata[0];
    g_autofree bool *is_scored = g_new0(bool, examples->reaches->count);
    for (size_t i = 0; i < examples->count; i++)
        is_scored[examples->list[i].reach] |= ht_grasp_example_counts(examples, i);
    for (size_t i = 0; i < examples->reaches->count; i++) {
        if (is_scored[i])
            continue;
        ht_outcome *outcome = HT_OUTCOME(job->loaded->outcomes, examples->reaches->list[i].row);
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "no window ends between its onset and grasp");
        ht_outcome_tell(outcome, job->progress);
    }
}

static json_t *make_record(const evaluation_job *job, const ht_grasp_report *report,
                           const char *answer) {
    json_t *record = json_pack(
        "{so sb si so so sb sI sI}", "input", ht_text_record(job->input), "simulated",
        report->simulated, "seed", report->seed, "settings", ht_settings_record(report->settings),
        "answer", ht_text_record(answer), "beats_baseline",
        job->assessment->runs[0].scores[0].gain.low > 0, "found_onsets",
        (json_int_t)report->found_onsets, "found_grasps", (json_int_t)report->found_grasps);
    json_object_set_new(record, "length_unit", ht_text_record(job->loaded->reaches.length_unit));
    return ht_record_outcomes(record, job->loaded->outcomes);
}

static bool write_report(evaluation_job *job, char **answer, ht_error *error) {
    const GArray *outcomes = job->loaded->outcomes;
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autofree ht_report_trial *trials = g_new(ht_report_trial, outcomes->len);
    for (guint i = 0; i < outcomes->len; i++)
        trials[i] = ht_report_trial_of(HT_OUTCOME(outcomes, i), text);
    g_autofree char *title = ht_report_title(job->loaded->study, job->input);
    ht_setting_groups groups = ht_settings_groups(&job->settings, HT_STAGE_GRASP | HT_STAGE_ASSESS);
    ht_grasp_report report = {title,
                              job->settings.simulated,
                              job->assessment,
                              trials,
                              outcomes->len,
                              job->loaded->found_onsets,
                              job->loaded->found_grasps,
                              job->settings.work.seed,
                              groups.list};
    ht_exports exports = {&job->settings.exports, job->output,      job->file_names,
                          job->progress,          report.simulated, HT_GRASP_PREDICTIONS_NAME};
    g_autoptr(GString) page = ht_grasp_page(&report);
    g_autofree char *methods = ht_grasp_methods(&report);
    if (!ht_exports_write(&exports, page, methods, error))
        return false;
    g_autoptr(GArray) statements = ht_grasp_answer(&report);
    *answer = ht_statements_text(statements);
    g_autoptr(json_t) record = make_record(job, &report, *answer);
    return ht_output_commit(job->output, job->file_names, record, error);
}

static bool write_results(evaluation_job *job, char **answer, ht_error *error) {
    for (const ht_grasp_table *table = ht_grasp_tables; table->name; table++) {
        GString *content = table->make(job->assessment);
        if (content && !ht_output_write(job->output->draft, table->name, content, error))
            return false;
    }
    /* The record and the page give the settings with every choice made. */
    const ht_grasp_examples *examples = job->assessment->examples->pdata[0];
    job->settings.grasp = *examples->settings;
    job->settings.evaluation.model = examples->settings->learner;
    return write_report(job, answer, error);
}

static bool check_splits(const ht_settings *settings, ht_error *error) {
    if (settings->protocol.splits >> HT_HOLD_WINDOW & 1 &&
        !ht_preset_is_of_grasps(settings->preset))
        return ht_fail_usage(error, "a split over windows leaks, so it comes only with --preset "
                                    "valkov or zeng; --splits trial holds out whole trials");
    return true;
}

bool ht_evaluate_grasps(const char *input, const char *out_folder, const ht_settings *settings,
                        const ht_progress *progress, char **answer, ht_error *error) {
    ht_grasp_settings grasp = ht_settings_grasp(settings);
    if (!ht_grasp_settings_check(&grasp, error) || !check_splits(settings, error))
        return false;
    g_autoptr(ht_study_reaches) loaded = ht_study_reaches_load(input, settings, progress, error);
    g_autoptr(ht_grasp_assessment) assessment =
        loaded ? ht_grasp_assessment_new(&loaded->reaches, &grasp, &settings->protocol,
                                         &settings->work, error)
               : NULL;
    if (!assessment)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)HT_REPORT_NAME);
    for (const ht_grasp_table *table = ht_grasp_tables; table->name; table++)
        g_ptr_array_add(names, (char *)table->name);
    g_autoptr(ht_output) output =
        ht_output_open(out_folder, COMMAND, loaded->study->files->samples, names, error);
    evaluation_job job = {input, output, *settings, loaded, assessment, names, progress};
    leave_out_unscored(&job);
    return output &&
           ht_grasp_assessment_run(assessment, (size_t)settings->embedding.rows, &settings->work,
                                   progress, error) &&
           write_results(&job, answer, error) && ht_outcomes_check(loaded->outcomes, error);
}
