#include "cli/job.h"
#include "cli/models.h"
#include "pipeline/grasp/stream.h"
#include "pipeline/grasp/training.h"

static int train(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGE_GRASP))
        return call->exit_code;
    ht_error error;
    char *account = NULL;
    ht_grasp_request request = {call->input, call->output, &settings, call->progress};
    bool done = ht_grasp_train_study(&request, &account, &error);
    return cli_conclude_training(call, done, account, &error);
}

static int adapt(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_ADAPT))
        return call->exit_code;
    ht_error error;
    char *account = NULL;
    ht_grasp_request request = {call->inputs->pdata[1], call->output, &settings, call->progress};
    bool done = ht_settings_for_study(&settings, request.study, HT_STAGE_ADAPT,
                                      cli_apply_command_line, call, &error) &&
                ht_grasp_adapt_study(call->input, &request, &account, &error);
    return cli_conclude_training(call, done, account, &error);
}

static bool answer_rows(const cli_rows *rows, ht_error *error) {
    return ht_grasp_predict_table(rows->model, rows->samples, rows->sink, rows->context,
                                  rows->call->progress, error);
}

static int predict(cli_call *call) {
    return cli_predict_rows(call, (ht_option_group[]){{0}}, answer_rows);
}

static const cli_command grasp_train = {
    {"grasp train", "learn from a study's reaches, and save the model"},
    .input = "STUDY",
    .output = "MODEL",
    .details =
        "Trains a model that tells, while a hand reaches, when it will grasp, how far it has "
        "to go, where and in which posture it will end, or a label such as the object's "
        "size. Its intervals come from participants that are held out in turn.",
    .example = "grasp train my-study --target time -o time.json",
    .run = train,
};

static const cli_command grasp_adapt = {
    {"grasp adapt", "fit a saved model to a new user"},
    .input = "MODEL STUDY",
    .output = "MODEL",
    .details = "Writes a new model that has also learned from the reaches in STUDY, with intervals "
               "for that user. Many trials with a few windows each are better than a few whole "
               "ones.",
    .example = "grasp adapt time.json new-user --windows 150 -o adapted.json",
    .run = adapt,
};

static const cli_command grasp_predict = {
    {"grasp predict", "apply a saved model to samples as they come"},
    .input = "MODEL [SAMPLES]",
    .output = "FILE",
    .prints = true,
    .details = "Reads a table of samples, by default from standard input, and answers each row at "
               "once with a status and, if that is ok, the predictions and their intervals. It "
               "starts afresh when the participant or the trial changes.",
    .example = "grasp predict time.json < samples.csv",
    .run = predict,
};

const cli_command cli_grasp = {
    {"grasp", "predict when, where, what and how a hand will grasp"},
    .details = "Predicts a grasp from the motion of the hand and fingers before it.",
    .verbs = (const cli_command *const[]){&grasp_train, &cli_grasp_evaluate, &grasp_adapt,
                                          &grasp_predict, NULL},
};
