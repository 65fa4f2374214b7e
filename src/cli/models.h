/* What the commands that train a model, or apply one to a stream of samples, share. */
#ifndef HT_CLI_MODELS_H
#define HT_CLI_MODELS_H

#include "cli/command.h"
#include "pipeline/output/live_rows.h"

/* Prints and frees `account`, if there is one, and gives the exit code. */
int cli_conclude_training(const cli_call *call, bool done, char *account, const ht_error *error);

typedef struct {
    const char *model, *samples;
    const void *settings; /* of the first group of options */
    ht_row_sink sink;
    void *context;
    const cli_call *call;
} cli_rows;

/* Runs a command of the form MODEL [SAMPLES], whose rows are printed at once or else go to -o. */
int cli_predict_rows(cli_call *call, const ht_option_group *groups,
                     bool (*answer)(const cli_rows *rows, ht_error *error));

#endif
