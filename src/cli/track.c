#include "cli/job.h"

static void note_losses(const cli_call *call, const ht_tracked *track) {
    for (int point = 0; point < track->points.count; point++) {
        const char *name = track->points.names[point];
        size_t lost = ht_tracked_lost_frames(track, point);
        if (lost)
            ht_progress_note(call->progress, "%s: %s is lost in %zu of %zu frames", call->input,
                             name ? name : "the point", lost, track->frames);
    }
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
    ht_tracked track = ht_tracked_of(&settings.clip, rows->data, rows->len);
    note_losses(call, &track);
    g_autoptr(GString) table = ht_tracked_table(&track);
    return cli_write_result(call, table, &error) ? exit_code : cli_fail(&error);
}

const cli_command cli_track = {
    {"track", "follow points through a video"},
    .input = "VIDEO",
    .output = "FILE",
    .prints = true,
    .details = "Writes a row for each frame: frame, t, x, y, confidence and status, or for named "
               "points NAME_x, NAME_y, NAME_conf and NAME_status. Where a point "
               "is lost, x and y are empty. A video that breaks off gives the track until then, "
               "and exit code 1.",
    .example = "track reach.mp4 --point 577,470 -o track.csv",
    .run = run,
};
