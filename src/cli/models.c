#include "cli/models.h"

#include "cli/terminal.h"

#include <stdio.h>

int cli_conclude_training(const cli_call *call, bool done, char *account, const ht_error *error) {
    int exit_code = done ? CLI_DONE : cli_fail(error);
    cli_clear_progress();
    if (account)
        printf("%sModel: %s\n", account, call->output);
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

int cli_predict_rows(cli_call *call, const ht_option_group *groups,
                     bool (*answer)(const cli_rows *rows, ht_error *error)) {
    if (!cli_parse(call, groups))
        return call->exit_code;
    ht_error error;
    g_autoptr(GString) table = g_string_new(NULL);
    cli_rows rows = {call->input,
                     call->inputs->len > 1 ? call->inputs->pdata[1] : "-",
                     groups->settings,
                     call->output ? keep_row : print_row,
                     call->output ? (void *)table : call,
                     call};
    bool done = answer(&rows, &error) && (!call->output || cli_write_result(call, table, &error));
    return done ? CLI_DONE : cli_fail(&error);
}
