#include "pipeline/effort/endurance.h"

#include "cli/job.h"
#include "pipeline/effort/arms.h"

static bool write_endurance(const cli_call *call, const ht_settings *settings, ht_error *error) {
    g_autoptr(ht_study) study =
        ht_arm_study_read(call->input, settings->endurance.arm, call->progress, error);
    if (!study || !ht_study_check_output(study, call->output, error))
        return false;
    size_t unmeasured = 0;
    g_autoptr(GString) table =
        ht_endurance_table(study, settings, call->progress, &unmeasured, error);
    return table && cli_write_result(call, table, error) &&
           (!unmeasured ||
            ht_fail(error, "%zu of %zu trials have empty figures; the rest is written", unmeasured,
                    study->table->rows));
}

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_study(call, &settings, HT_STAGE_ARM))
        return call->exit_code;
    ht_error error;
    return write_endurance(call, &settings, &error) ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_endurance = {
    {"endurance", "measure how tiring each trial is for the arm (Consumed Endurance)"},
    .input = "STUDY",
    .output = "FILE",
    .prints = true,
    .details = "Needs 3D samples of the joints shoulder, elbow and hand, and uses wrist if it is "
               "there. Writes a row for each trial: its own columns, the shoulder's mean torque in "
               "N m, the endurance at that torque in seconds (Inf if it never tires), and the "
               "percentage of it that the trial consumed.",
    .example = "endurance my-study --body female --up z -o endurance.csv",
    .run = run,
};
