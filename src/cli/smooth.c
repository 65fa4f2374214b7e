#include "cli/job.h"
#include "pipeline/clips/joints.h"
#include "pipeline/measuring/smoothed.h"

static bool write_smoothed(const cli_call *call, const ht_settings *settings, ht_error *error) {
    if (ht_joints_are_several(settings->joint))
        return ht_fail_usage(error, "smooth takes one joint at a time; give --joint one name");
    if (!ht_smooth_check(&settings->smoothing, error))
        return false;
    g_autoptr(ht_samples) samples = ht_samples_read(call->input, settings->joint, error);
    if (!samples)
        return false;
    g_autoptr(ht_smoothed) smoothed =
        ht_smoothed_new(samples, settings->smoothing, settings->work.threads, call->progress);
    guint failed = 0;
    for (guint i = 0; i < samples->recordings->len; i++) {
        const ht_recording *recording = samples->recordings->pdata[i];
        if (recording->problem && samples->recordings->len == 1)
            return ht_fail(error, "%s", recording->problem);
        if (recording->problem)
            ht_progress_note(call->progress, "%s", recording->problem);
        failed += recording->problem != NULL;
    }
    ht_rows rows = ht_smoothed_rows(smoothed, settings->work.threads);
    if (!cli_write_rows(call, &rows, error))
        return false;
    return !failed || ht_fail(error, "%u of %u trials failed; the rest is written", failed,
                              samples->recordings->len);
}

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_SMOOTH))
        return call->exit_code;
    ht_error error;
    return write_smoothed(call, &settings, &error) ? CLI_DONE : cli_fail(&error);
}

const cli_command cli_smooth = {
    {"smooth", "smooth a track or samples, and add velocity, speed and acceleration"},
    .input = "SAMPLES",
    .output = "FILE",
    .prints = true,
    .details = "Smooths one joint of a table of samples, or a track, trial by trial. Spikes are "
               "replaced and short gaps bridged; the column status says where. Long gaps stay "
               "empty.",
    .example = "smooth track.csv --window 60 -o smoothed.csv",
    .run = run,
};
