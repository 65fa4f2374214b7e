#include "cli/job.h"
#include "pipeline/output/output.h"

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_CLASSIFY))
        return call->exit_code;
    settings.simulated |= ht_output_is_simulated(call->input);
    return cli_run_job(call, ht_classify_table, &settings);
}

const cli_command cli_classify = {
    {"classify", "test whether the conditions in a table of features can be told apart"},
    .input = "TABLE",
    .output = "OUT",
    .details = "Cross-validates classifiers on a table with a row a trial, holding out whole "
               "participants, and writes scores, importance and a report into OUT. It learns from "
               "the columns that bear the names of handtrace's features; in a table with none, "
               "from every numeric column but the label, the group, participant and trial.",
    .example = "classify features.csv --label parallax -o results",
    .run = run,
};
