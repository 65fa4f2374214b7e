#include "cli/models.h"

#include "cli/terminal.h"
#include "datasets/folder.h"

#include <stdio.h>
#include <unistd.h>

int cli_conclude_training(const cli_call *call, bool done, char *account, const ht_error *error) {
    int exit_code = done ? CLI_DONE : cli_fail(error);
    if (account) {
        cli_print_answer(account);
        printf("Model: %s\n", call->output);
    }
    g_free(account);
    return exit_code;
}

static bool print_row(void *call, const GString *row, ht_error *error) {
    return cli_write_result(call, row, error);
}

static bool keep_row(void *table, const GString *row, G_GNUC_UNUSED ht_error *error) {
    g_string_append_len(table, row->str, (gssize)row->len);
    return true;
}

/* A study's folder stands for its samples. */
static char *find_samples(const cli_call *call, ht_error *error) {
    const char *named = call->inputs->len > 1 ? call->inputs->pdata[1] : "-";
    if (g_str_equal(named, "-") && isatty(STDIN_FILENO))
        cli_say("waiting for a header and rows of samples; pipe them in, or name their file");
    if (g_str_equal(named, "-") && g_file_test("/dev/stdin", G_FILE_TEST_IS_REGULAR) &&
        !cli_check_output(call, "/dev/stdin", error))
        return NULL;
    if (g_str_equal(named, "-") || !g_file_test(named, G_FILE_TEST_IS_DIR))
        return g_strdup(named);
    g_autoptr(ht_study_files) files = ht_study_files_find(named, error);
    if (files && !files->samples)
        ht_error_set(error, HT_ERROR_INPUT, "%s: holds no samples.csv; name a table of samples",
                     named);
    return files && files->samples && cli_check_output(call, files->samples, error) &&
                   cli_check_output(call, files->trials, error)
               ? g_strdup(files->samples)
               : NULL;
}

int cli_predict_rows(cli_call *call, const ht_option_group *groups,
                     bool (*answer)(const cli_rows *rows, ht_error *error)) {
    if (!cli_parse(call, groups))
        return call->exit_code;
    ht_error error;
    g_autoptr(GString) table = g_string_new(NULL);
    g_autofree char *samples = find_samples(call, &error);
    if (!samples)
        return cli_fail(&error);
    cli_rows rows = {call->input,
                     samples,
                     groups->settings,
                     call->output ? keep_row : print_row,
                     call->output ? (void *)table : call,
                     call};
    bool done = answer(&rows, &error) && (!call->output || cli_write_result(call, table, &error));
    return done ? CLI_DONE : cli_fail(&error);
}
