#include "datasets/import/import.h"

#include "cli/command.h"

static int run(cli_call *call) {
    ht_import_settings settings = ht_import_defaults();
    if (!cli_parse(call, (ht_option_group[]){{ht_import_options, &settings}, {0}}))
        return call->exit_code;
    ht_error error;
    if (!ht_import((const char *const *)call->inputs->pdata, call->output, &settings,
                   call->progress, &error))
        return cli_fail(&error);
    return CLI_DONE;
}

const cli_command cli_import = {
    {"import", "make a study of other tools' tracks"},
    .input = "FILE...",
    .output = "STUDY",
    .details = "Reads files from motion capture and from other trackers, a trial each, and writes "
               "trials.csv and samples.csv. Lengths become metres where their unit is known, and "
               "missing positions stay missing. If a file fails, the others are still written.",
    .example = "import data/*.c3d -o study --pattern '{participant}_{condition}_{trial}' --points "
               "RIDX=index_tip",
    .run = run,
};
