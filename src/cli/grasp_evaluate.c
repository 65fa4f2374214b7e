#include "cli/job.h"
#include "pipeline/grasp/evaluation.h"

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGE_GRASP | HT_STAGE_ASSESS))
        return call->exit_code;
    return cli_run_job(call, ht_evaluate_grasps, &settings);
}

const cli_command cli_grasp_evaluate = {
    {"grasp evaluate", "measure how well a grasp model predicts for people it has not seen"},
    .input = "STUDY",
    .output = "OUT",
    .details = "Cross-validates the model that 'grasp train' would give, holding out whole users "
               "and then whole trials, beside a trivial baseline. Writes scores.csv, the held-out "
               "predictions, curves, the gain from adapting to a new user, and report.html into "
               "OUT. Any option can stand in the study's study.ini.",
    .example = "grasp evaluate my-study --target time -o results",
    .run = run,
};
