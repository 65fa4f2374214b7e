#include "pipeline/target/jobs.h"

#include "core/file.h"
#include "pipeline/output/exports.h"
#include "pipeline/target/study.h"
#include "pipeline/target/tables.h"
#include "pipeline/trials/records.h"
#include "predict/aim_model.h"
#include "report/aim.h"

static ht_aim_assessment *assess(const ht_aim_study *loaded, bool is_full,
                                 const ht_progress *progress, ht_error *error) {
    ht_aim_assessment *assessment = ht_aim_assess(&loaded->trials, is_full, error);
    if (!assessment)
        ht_error_prefix(error, "%s", loaded->study->files->path);
    for (size_t i = 0; assessment && i < loaded->trials.count; i++) {
        const ht_aim_trial *trial = &loaded->trials.list[i];
        const ht_aim_verdict *verdict = &assessment->verdicts[i];
        if (verdict->target_count)
            continue;
        ht_outcome *outcome = HT_OUTCOME(loaded->outcomes, trial->row);
        ht_outcome_drop(outcome, HT_FATE_LEFT_OUT, "%s",
                        assessment->fold_windows[verdict->fold].end > trial->history.rows
                            ? "the window would come too near its selection"
                            : "the window does not show the head, the hand and two targets");
        ht_outcome_tell(outcome, progress);
    }
    return assessment;
}

static bool write_results(const ht_aim_study *loaded, const ht_aim_report *report,
                          const ht_exports *exports, ht_error *error) {
    const char *draft = exports->output->draft;
    for (const ht_aim_table *table = ht_aim_tables; table->name; table++)
        if (!ht_output_write(draft, table->name,
                             table->make(report->assessment, loaded->study->trials), error))
            return false;
    g_autoptr(GString) page = ht_aim_page(report);
    g_autofree char *methods = ht_aim_methods(report);
    return ht_exports_write(exports, page, methods, error);
}

static json_t *make_record(const ht_aim_study *loaded, const ht_aim_report *report,
                           const char *answer) {
    const ht_aim_assessment *assessment = report->assessment;
    json_t *record = json_pack(
        "{so sb si so so sb s[ff]}", "input", ht_text_record(loaded->study->files->path),
        "simulated", report->simulated, "seed", loaded->trials.work.seed, "settings",
        ht_settings_record(report->settings), "answer", ht_text_record(answer), "beats_baseline",
        ht_aim_beats_baselines(assessment->scores), "window",
        assessment->window.first * HT_AIM_BIN_SECONDS, assessment->window.end * HT_AIM_BIN_SECONDS);
    return ht_record_outcomes(record, loaded->outcomes);
}

static char *answer_text(const ht_aim_report *report) {
    g_autoptr(GArray) statements = ht_aim_answer(report);
    return ht_statements_text(statements);
}

bool ht_evaluate_targets(const char *input, const char *out_folder, const ht_settings *settings,
                         const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(ht_aim_study) loaded = ht_aim_study_load(input, settings, progress, error);
    g_autoptr(ht_aim_assessment) assessment = loaded ? assess(loaded, true, progress, error) : NULL;
    if (!assessment)
        return false;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_ptr_array_add(names, (char *)HT_REPORT_NAME);
    for (const ht_aim_table *table = ht_aim_tables; table->name; table++)
        g_ptr_array_add(names, (char *)table->name);
    g_autoptr(ht_output) output =
        ht_output_open(out_folder, "target evaluate", loaded->study->files->samples, names, error);
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autofree ht_report_trial *trials = g_new(ht_report_trial, loaded->outcomes->len);
    for (guint i = 0; i < loaded->outcomes->len; i++)
        trials[i] = ht_report_trial_of(HT_OUTCOME(loaded->outcomes, i), text);
    g_autofree char *title = ht_report_title(loaded->study, input);
    ht_settings settled = *settings;
    settled.aim = loaded->trials.settings;
    ht_setting_groups groups = ht_settings_groups(&settled, HT_STAGE_AIM | HT_STAGE_AIM_ASSESS);
    ht_aim_report report = {assessment, settings->simulated, loaded->outcomes->len, title,
                            trials,     groups.list};
    ht_exports exports = {&settings->exports, output, names, progress, report.simulated, NULL};
    if (!output || !write_results(loaded, &report, &exports, error))
        return false;
    *answer = answer_text(&report);
    g_autoptr(json_t) record = make_record(loaded, &report, *answer);
    return ht_output_commit(output, names, record, error) &&
           ht_outcomes_check(loaded->outcomes, error);
}

bool ht_train_targets(const char *input, const char *model_path, const ht_settings *settings,
                      const ht_progress *progress, char **answer, ht_error *error) {
    g_autoptr(ht_aim_study) loaded = ht_aim_study_load(input, settings, progress, error);
    if (!loaded || !ht_study_check_output(loaded->study, model_path, error))
        return false;
    g_autoptr(ht_aim_assessment) assessment = assess(loaded, false, progress, error);
    if (!assessment)
        return false;
    g_autoptr(ht_target_model) model = ht_aim_model_fit(assessment, settings->simulated);
    g_autoptr(GString) text = ht_aim_model_text(model);
    if (!ht_file_write(model_path, text, error))
        return false;
    ht_aim_report report = {assessment, settings->simulated, .trial_count = loaded->outcomes->len};
    g_autofree char *words = answer_text(&report);
    g_autofree char *rules = ht_duel_rules(assessment->scores[0].tree, model->cues);
    *answer = g_strdup_printf("%s%s\nWhich of two targets, a and b, is chosen, in that window:\n%s",
                              report.simulated ? HT_SIMULATED_WARNING "\n" : "", g_strchomp(words),
                              rules);
    return ht_outcomes_check(loaded->outcomes, error);
}
