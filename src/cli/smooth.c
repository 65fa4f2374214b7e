#include "cli/command.h"

static int run(G_GNUC_UNUSED cli_call *call) {
    ht_error error;
    ht_error_set(&error, HT_ERROR_USAGE, "smooth is not built yet");
    return cli_fail(&error);
}

const cli_command cli_smooth = {{"smooth", "not built yet"}, .example = "smooth", .run = run};
