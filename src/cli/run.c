#include "cli/job.h"
#include "cli/terminal.h"
#include "pipeline/batch/dry_run.h"
#include "pipeline/batch/shards.h"

#include <stdio.h>

static int dry_run(const cli_call *call, const ht_settings *settings) {
    g_autoptr(GString) findings =
        ht_dry_run_study(call->input, call->output, settings, call->progress).text;
    cli_clear_progress();
    fputs(findings->str, stdout);
    fflush(stdout);
    ht_error error;
    if (!ht_dry_run_verdict(settings->problems, HT_COSTS_TRIAL, &error))
        return cli_fail(&error);
    puts("No problem was found, and nothing was written.");
    return CLI_DONE;
}

static int run(cli_call *call) {
    unsigned stages = CLI_STAGES_OF_RUN | HT_STAGE_RUN;
    g_autoptr(ht_problems) problems = ht_problems_new();
    ht_settings settings;
    if (!cli_parse_checked_study(call, &settings, stages, problems))
        return call->exit_code;
    if (settings.batch.is_dry_run)
        return dry_run(call, &settings);
    /* Only the parsed options tell whether a problem among them is to end the command. */
    if (ht_problems_count(problems, HT_STOPS_RUN) > 0 && !cli_parse_study(call, &settings, stages))
        return call->exit_code;
    settings.problems = NULL;
    if (settings.batch.after_shards && !settings.batch.shard_logs)
        return cli_fail_usage("--after-shards needs the shards' --shard-logs");
    ht_error error;
    if (settings.batch.shard.count)
        return ht_shard_run(call->input, call->output, &settings, call->progress, &error)
                   ? CLI_DONE
                   : cli_fail(&error);
    return cli_run_job(call, ht_run_study, &settings);
}

const cli_command cli_run = {
    {"run", "the main job: track, smooth, measure, classify and report on a study"},
    .input = "STUDY",
    .output = "OUT",
    .details = "Analyses a study: a folder with trials.csv and either videos or samples.csv, a "
               "bare folder of videos, or one video. Writes tracks, features.csv, run.json and "
               "report.html into OUT, replacing an earlier run's and redoing only what has "
               "changed. With --label it also tests whether the conditions can be told apart. Any "
               "option can stand in the study's study.ini.",
    .example = "run my-study -o results --label parallax",
    .run = run,
};
