#include "cli/job.h"
#include "cli/models.h"
#include "pipeline/menu/jobs.h"

/* A log of another name, such as `endurance` writes, is of the study that it lies in. */
static bool parse_study(cli_call *call, ht_settings *settings) {
    if (!cli_parse_study(call, settings, HT_STAGE_MENU))
        return false;
    g_autofree char *folder = g_path_get_dirname(call->input);
    g_autofree char *trials = g_build_filename(folder, "trials.csv", NULL);
    ht_error error;
    if (g_file_test(call->input, G_FILE_TEST_IS_DIR) || !g_file_test(trials, G_FILE_TEST_EXISTS) ||
        ht_settings_for_study(settings, folder, HT_STAGE_MENU, cli_apply_command_line, call,
                              &error))
        return true;
    call->exit_code = cli_fail(&error);
    return false;
}

static int evaluate(cli_call *call) {
    ht_settings settings;
    return parse_study(call, &settings) ? cli_run_job(call, ht_evaluate_menus, &settings)
                                        : call->exit_code;
}

static int train(cli_call *call) {
    ht_settings settings;
    if (!parse_study(call, &settings))
        return call->exit_code;
    ht_error error;
    char *account = NULL;
    bool done =
        ht_train_menus(call->input, call->output, &settings, call->progress, &account, &error);
    return cli_conclude_training(call, done, account, &error);
}

static int predict(cli_call *call) {
    ht_menu_question question = {{NAN, NAN}, .meaning = ht_menu_defaults().meaning};
    if (!cli_parse(call, (ht_option_group[]){{ht_menu_question_options, &question},
                                             {ht_meaning_options, &question.meaning},
                                             {0}}))
        return call->exit_code;
    if (isnan(question.scores[0] + question.scores[1]))
        return cli_fail_usage("give both of the user's scores, as in: handtrace %s",
                              call->command->example);
    ht_error error;
    if (!cli_check_output(call, question.tasks, &error) ||
        !cli_check_output(call, question.meaning.vectors, &error))
        return cli_fail(&error);
    question.model = g_ptr_array_steal_index(call->inputs, 0);
    question.designs = call->inputs;
    question.seed = call->work.seed;
    g_autoptr(GString) table = ht_compare_menus(&question, call->progress, &error);
    return table && cli_write_result(call, table, &error) ? CLI_DONE : cli_fail(&error);
}

static int list_sentences(cli_call *call) {
    if (!cli_parse(call, (ht_option_group[]){{0}}))
        return call->exit_code;
    ht_error error;
    g_autoptr(GString) table = ht_list_menu_sentences(call->inputs, &error);
    return table && cli_write_result(call, table, &error) ? CLI_DONE : cli_fail(&error);
}

static const cli_command menu_evaluate = {
    {"menu evaluate", "measure how well menu tasks are predicted for new users, and from what"},
    .input = "STUDY",
    .output = "OUT",
    .details = "STUDY is a folder with trials.csv (participant, trial, target, pointing_time, "
               "consumed), participants.csv (participant, symbol_search, symbol_coding) and "
               "menu.txt, an indented outline; or a log beside the last two. Holds out whole "
               "users, and writes scores.csv, ablation.csv, correlations.csv, predictions.csv and "
               "report.html into OUT.",
    .example = "menu evaluate my-study -o results",
    .run = evaluate,
};

static const cli_command menu_train = {
    {"menu train", "learn from a log of menu tasks, and save the model"},
    .input = "STUDY",
    .output = "MODEL",
    .details = "STUDY is as for 'menu evaluate'. The model's intervals come from users and "
               "branches of the menus that are held out in turn.",
    .example = "menu train my-study -o menus.json",
    .run = train,
};

static const cli_command menu_predict = {
    {"menu predict", "compare two designs of a menu for a user"},
    .input = "MODEL MENU [MENU]",
    .output = "FILE",
    .prints = true,
    .details = "Gives the mean pointing time and Consumed Endurance of a task in each design, and "
               "the second less the first, with 95% intervals.",
    .example = "menu predict menus.json flat.txt deep.txt --symbol-search 11 --symbol-coding 9",
    .run = predict,
};

static const cli_command menu_sentences = {
    {"menu sentences", "list the texts that a table of sentence vectors must hold"},
    .input = "MENU...",
    .output = "FILE",
    .prints = true,
    .details = "Add a column for each dimension from any encoder, and give the table to --vectors.",
    .example = "menu sentences menu.txt -o texts.csv",
    .run = list_sentences,
};

const cli_command cli_menu = {
    {"menu", "predict the time and fatigue of choosing from a hierarchical menu"},
    .details =
        "Predicts pointing time and Consumed Endurance from a menu's words and organisation.",
    .verbs = (const cli_command *const[]){&menu_evaluate, &menu_train, &menu_predict,
                                          &menu_sentences, NULL},
};
