#include "cli/job.h"
#include "pipeline/clips/joints.h"
#include "pipeline/measuring/measure.h"
#include "pipeline/trials/found.h"
#include "pipeline/trials/records.h"
#include "pipeline/trials/trial_tables.h"
#include "report/cautions.h"
#include "report/page.h"
#include "report/recording.h"

/* Those that the answer of `run` would hold. */
static void tell_cautions(const GArray *outcomes, const ht_settings *settings,
                          const ht_progress *progress) {
    g_autoptr(GStringChunk) text = g_string_chunk_new(1024);
    g_autofree ht_report_trial *trials = g_new(ht_report_trial, outcomes->len);
    for (guint i = 0; i < outcomes->len; i++)
        trials[i] = ht_report_trial_of(HT_OUTCOME(outcomes, i), text);
    ht_report_input input = {
        .trials = trials, .trial_count = outcomes->len, .segmenting = &settings->segmenting};
    g_autoptr(GArray) cautions = ht_statements_new();
    ht_state_cautions(cautions, &input);
    for (guint i = 0; i < cautions->len; i++)
        ht_progress_note(progress, "%s", g_array_index(cautions, ht_statement, i).text);
}

static bool write_table(const cli_call *call, const ht_table *trials, const GArray *outcomes,
                        const ht_settings *settings, ht_error *error) {
    tell_cautions(outcomes, settings, call->progress);
    g_autoptr(GString) table = ht_features_table(trials, outcomes, &settings->features);
    return cli_write_result(call, table, error) && ht_outcomes_check(outcomes, error);
}

static bool write_features(const cli_call *call, ht_settings *settings, ht_error *error) {
    g_autoptr(ht_study) study =
        ht_study_read(call->input, ht_joints_foremost(settings->joint), call->progress, error);
    if (!study || !ht_study_check_output(study, call->output, error))
        return false;
    g_autoptr(GArray) outcomes = ht_study_plan(study, settings, call->progress, error);
    if (!outcomes || !ht_study_measure(study, settings, NULL, call->progress, outcomes, error))
        return false;
    if (!settings->splitting.is_wanted)
        return write_table(call, study->table, outcomes, settings, error);
    g_autoptr(ht_found) found = ht_found_new(study, outcomes, call->progress);
    g_autofree char *account = ht_recordings_account(
        (const ht_recording_summary *const *)found->recordings->pdata, found->recordings->len);
    if (account)
        ht_progress_note(call->progress, "%s", account);
    return write_table(call, found->table, found->outcomes, settings, error);
}

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGES_TO_FEATURES | HT_STAGE_WATCH))
        return call->exit_code;
    ht_error error;
    return write_features(call, &settings, &error) ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_features = {
    {"features", "measure the features of each trial's movement"},
    .input = "STUDY",
    .output = "FILE",
    .prints = true,
    .details = "Writes a row for each trial: its own columns, then the features of its movement. "
               "STUDY is a study's folder, a video, a table of samples or a track. A trial that is "
               "left out gets no row, and a message that says why.",
    .example = "features my-study -o features.csv",
    .run = run,
};
