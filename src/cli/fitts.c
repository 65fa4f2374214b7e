#include "pipeline/effort/fitts.h"

#include "cli/job.h"

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_FITTS))
        return call->exit_code;
    settings.simulated |= ht_output_is_simulated(call->input);
    return cli_run_job(call, ht_fit_fitts, &settings);
}

const cli_command cli_fitts = {
    {"fitts", "fit Fitts's law to a table of trials, and measure throughput"},
    .input = "TABLE",
    .output = "OUT",
    .details = "Fits movement time to the index of difficulty in the forms of Fitts, Welford, "
               "Shannon and Meyer, and in 3D with the direction. TABLE is a features.csv or a log "
               "of your own, with target_distance, target_width and movementTime. With startX, "
               "endX, object_x and so on, it also gives effective width and throughput as in ISO "
               "9241-9. Writes tables and report.html into OUT.",
    .example = "fitts results/features.csv --by device -o fitts",
    .run = run,
};
