#include "cli/command.h"

static int run(G_GNUC_UNUSED cli_call *call) {
    ht_error error;
    ht_error_set(&error, HT_ERROR_USAGE, "run is not built yet");
    return cli_fail(&error);
}

const cli_command cli_run = {{"run", "not built yet"}, .example = "run", .run = run};
