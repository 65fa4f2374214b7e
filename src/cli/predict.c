#include "pipeline/analysis/predict.h"
#include "cli/job.h"

static int run(cli_call *call) {
    ht_settings checked;
    if (!cli_parse_stages(call, &checked, HT_STAGE_TRACK | HT_STAGE_PLACE | HT_STAGE_SPLIT))
        return call->exit_code;
    ht_error error;
    ht_predict_request request = {call->input,  call->inputs->pdata[1],
                                  call->output, cli_apply_command_line,
                                  call,         call->progress};
    g_autoptr(GString) csv = NULL;
    bool done = ht_predict(&request, &csv, &error);
    return (!csv || cli_write_result(call, csv, &error)) && done ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_predict = {
    {"predict", "apply a saved model to new trials"},
    .input = "MODEL INPUT",
    .output = "FILE",
    .prints = true,
    .details = "Writes each trial's own columns, its predicted class and the support for each "
               "class. MODEL is the model.json that 'run --label' or 'classify' wrote, or its "
               "folder. INPUT is a table of features, or a study, a video or a track, which is "
               "smoothed and measured as the model's own trials were. The options say only how "
               "videos are tracked and long recordings are cut up.",
    .example = "predict results new-study -o predictions.csv",
    .run = run,
};
