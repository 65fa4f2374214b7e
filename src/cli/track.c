#include "cli/job.h"

#include <math.h>

static void note_losses(const cli_call *call, const GArray *rows) {
    guint lost = 0;
    for (guint i = 0; i < rows->len; i++)
        lost += isnan(g_array_index(rows, ht_track_row, i).x) != 0;
    if (lost)
        ht_progress_note(call->progress, "%s: the point is lost in %u of %u frames", call->input,
                         lost, rows->len);
}

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_TRACK))
        return call->exit_code;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    ht_clip_info info;
    ht_error error;
    int exit_code = ht_clip_track(call->input, &settings.clip, settings.work.threads,
                                  call->progress, rows, &info, &error)
                        ? CLI_DONE
                        : cli_fail(&error);
    if (rows->len == 0)
        return exit_code;
    note_losses(call, rows);
    g_autoptr(GString) table = ht_track_table((const ht_track_row *)rows->data, rows->len);
    return cli_write_result(call, table, &error) ? exit_code : cli_fail(&error);
}

const cli_command cli_track = {
    {"track", "follow a point through a video"},
    .input = "VIDEO",
    .output = "FILE",
    .prints = true,
    .details =
        "Writes a row for each frame: frame, t, x, y, confidence and status. Where the point "
        "is lost, x and y are empty. A video that breaks off gives the track until then, "
        "and exit code 1.",
    .example = "track reach.mp4 --point 577,470 -o track.csv",
    .run = run,
};
