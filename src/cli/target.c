#include "cli/job.h"
#include "cli/models.h"
#include "pipeline/target/jobs.h"
#include "pipeline/target/stream.h"

static int evaluate(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGE_AIM | HT_STAGE_AIM_ASSESS))
        return call->exit_code;
    return cli_run_job(call, ht_evaluate_targets, &settings);
}

static int train(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGE_AIM))
        return call->exit_code;
    ht_error error;
    char *account = NULL;
    bool done =
        ht_train_targets(call->input, call->output, &settings, call->progress, &account, &error);
    return cli_conclude_training(call, done, account, &error);
}

static bool answer_rows(const cli_rows *rows, ht_error *error) {
    ht_aim_stream_request request = {
        rows->model, rows->samples, *(const char *const *)rows->settings,
        rows->sink,  rows->context, rows->call->progress};
    return cli_check_output(rows->call, request.trials, error) &&
           ht_aim_predict_table(&request, error);
}

static int predict(cli_call *call) {
    static const ht_option options[] = {
        {"trials", "FILE", "a table of trials with the radii, for samples that lack them",
         .kind = HT_OPTION_TEXT},
        {0},
    };
    const char *trials = NULL;
    return cli_predict_rows(call, (ht_option_group[]){{options, (void *)&trials}, {0}},
                            answer_rows);
}

static const cli_command target_evaluate = {
    {"target evaluate", "measure how well each set of cues tells the choice of new people"},
    .input = "STUDY",
    .output = "OUT",
    .details = "Cross-validates a C4.5 tree for each set of cues, holding out whole participants, "
               "beside the chance and frequency baselines. Writes scores.csv, the held-out "
               "predictions, accuracy against time, the trees' rules and report.html into OUT. "
               "Any option can stand in the study's study.ini.",
    .example = "target evaluate my-study --forward +z -o results",
    .run = evaluate,
};

static const cli_command target_train = {
    {"target train", "learn from a study's choices, and save the model"},
    .input = "STUDY",
    .output = "MODEL",
    .details = "Trains C4.5 trees that tell, from the head and the hand, which target will be "
               "chosen. Prints the held-out accuracy and the main tree's rules.",
    .example = "target train my-study -o targets.json",
    .run = train,
};

static const cli_command target_predict = {
    {"target predict", "apply a saved model to samples as they come"},
    .input = "MODEL [SAMPLES]",
    .output = "FILE",
    .prints = true,
    .details = "Reads a table of samples, by default from standard input, and answers each row at "
               "once with a status, the likeliest target and each target's probability. It starts "
               "afresh when the participant or the trial changes.",
    .example = "target predict targets.json < samples.csv",
    .run = predict,
};

const cli_command cli_target = {
    {"target", "predict which of several moving targets will be chosen"},
    .details = "Predicts the choice of a target from where the head faces and the hand is.",
    .verbs = (const cli_command *const[]){&target_evaluate, &target_train, &target_predict, NULL},
};
