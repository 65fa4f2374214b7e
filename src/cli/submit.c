#include "cli/job.h"
#include "cli/terminal.h"
#include "pipeline/batch/dry_run.h"
#include "pipeline/batch/slurm.h"

#include <stdio.h>
#include <string.h>

/* Leaves those that are for `run`. */
static void drop_own_options(GPtrArray *options, ht_settings *settings) {
    ht_setting_groups own = ht_settings_groups(settings, HT_STAGE_SUBMIT);
    for (guint i = options->len; i-- > 0;) {
        const char *word = (const char *)options->pdata[i] + strlen("--");
        g_autofree char *name = g_strndup(word, strcspn(word, "="));
        if (ht_options_find(own.list, name, NULL))
            g_ptr_array_remove_index(options, i);
    }
}

static bool submit(const cli_call *call, const ht_settings *settings, ht_error *error) {
    if (settings->batch.shard.count)
        return ht_fail_usage(error,
                             "submit chooses each job's shard; take 'shard' out of study.ini");
    ht_dry_run check = ht_dry_run_study(call->input, call->output, settings, call->progress);
    g_autoptr(GString) findings = check.text;
    cli_clear_progress();
    fputs(findings->str, stderr);
    if (!ht_dry_run_verdict(settings->problems, HT_STOPS_RUN, error))
        return false;
    if (check.usable == 0)
        return ht_dry_run_verdict(settings->problems, HT_COSTS_TRIAL, error);
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    ht_submission submission = {program ? program : "handtrace",
                                call->input,
                                call->output,
                                (const char *const *)call->options->pdata,
                                ht_slurm_shards(&settings->batch, check.clips, check.videos),
                                &settings->batch};
    g_autoptr(GString) script = ht_slurm_script(&submission, error);
    g_autofree char *said =
        script && !settings->batch.is_dry_run ? ht_slurm_submit(script, error) : NULL;
    if (!script || (!settings->batch.is_dry_run && !said))
        return false;
    fputs(said ? said : script->str, stdout);
    return true;
}

static int run(cli_call *call) {
    g_autoptr(ht_problems) problems = ht_problems_new();
    ht_settings settings;
    if (!cli_parse_checked_study(call, &settings, CLI_STAGES_OF_RUN | HT_STAGE_SUBMIT, problems))
        return call->exit_code;
    drop_own_options(call->options, &settings);
    ht_error error;
    return submit(call, &settings, &error) ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_submit = {
    {"submit", "run a study on a Slurm cluster"},
    .input = "STUDY",
    .output = "OUT",
    .details = "Checks the study, then submits a job array that tracks it and a job that analyses "
               "it afterwards, even if a part of the array failed. The results are those of 'run', "
               "whose options it takes. STUDY, OUT and handtrace must be where all nodes see them. "
               "With --dry-run it prints the script that would submit the jobs.",
    .example = "submit my-study -o results --label parallax --shards 20 --time 30",
    .run = run,
};
