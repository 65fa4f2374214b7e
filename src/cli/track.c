#include "cli/job.h"
#include "core/file.h"
#include "datasets/edit_choice.h"
#include "pipeline/clips/clip_edits.h"
#include "pipeline/clips/joints.h"

#include <math.h>

enum {
    MOST_LOSS_NOTES = 5
};

static void note_losses(const cli_call *call, const ht_tracked *track) {
    size_t least = track->frames, most = 0;
    bool are_many = track->points.count > MOST_LOSS_NOTES;
    for (int point = 0; point < track->points.count; point++) {
        const char *name = track->points.names[point];
        size_t lost = ht_tracked_lost_frames(track, point);
        least = MIN(least, lost);
        most = MAX(most, lost);
        if (lost && !are_many)
            ht_progress_note(call->progress, "%s: %s is lost in %zu of %zu frames", call->input,
                             name ? name : "the point", lost, track->frames);
    }
    if (most && are_many)
        ht_progress_note(call->progress,
                         "%s: each point is lost in between %zu and %zu of %zu frames", call->input,
                         least, most, track->frames);
}

/* Neither file need exist. */
static bool is_same_name(const char *first, const char *second) {
    g_autofree char *a = g_canonicalize_filename(first, NULL);
    g_autofree char *b = g_canonicalize_filename(second, NULL);
    return g_str_equal(a, b) || ht_file_is_same(first, second);
}

static bool check_overlay(const cli_call *call, const ht_overlay_settings *overlay,
                          ht_error *error) {
    const char *path = overlay->path;
    if (!path)
        return isnan(overlay->frames_per_second) ||
               ht_fail_usage(error, "--overlay-fps needs --overlay FILE.mp4");
    if (is_same_name(path, call->input))
        return ht_fail_usage(error, "%s is the input; give --overlay another name", path);
    if (is_same_name(path, call->output ? call->output : "/dev/stdout"))
        return ht_fail_usage(error, "%s is where the track goes; give --overlay another name",
                             path);
    g_autofree char *lower = g_ascii_strdown(path, -1);
    return g_str_has_suffix(lower, ".mp4") ||
           ht_fail_usage(error,
                         "the overlay is an MP4 video; give it a name that ends in .mp4, not '%s'",
                         path);
}

static bool write_overlay(const cli_call *call, const ht_settings *settings,
                          const ht_tracked *track, ht_error *error) {
    /* Again, since a link may lead to the track's file now that it exists. */
    if (!check_overlay(call, &settings->overlay, error))
        return false;
    g_autoptr(ht_frame_source) source =
        ht_video_open(call->input, &settings->clip.video, settings->work.threads, error);
    ht_overlay_track drawn = {track->points.count, track->points.names, track->rows, track->frames,
                              ht_joint_names};
    return source && ht_overlay_write(source, &drawn, &settings->overlay, call->progress, error);
}

static bool plan_start(const cli_call *call, ht_settings *settings, ht_error *error) {
    ht_clip_settings *clip = &settings->clip;
    ht_start_way way = ht_clip_way(clip);
    if (!ht_clip_check(clip, error) ||
        (way == HT_START_HAND && !ht_joints_request(settings->joint, &clip->request, error)))
        return false;
    if (way == HT_START_HAND && clip->request.point_count > 0)
        ht_progress_note(call->progress, "%s", HT_POINTS_IGNORED);
    if (way == HT_START_GIVEN && !ht_clip_starts_unasked(clip))
        ht_progress_note(call->progress, "a point is given, so --start has no effect");
    if ((way == HT_START_GIVEN || way == HT_START_MOTION) && settings->joint)
        ht_progress_note(call->progress, "--joint is for the hand tracker, and has no effect here");
    if (way != HT_START_GIVEN && clip->request.point_frame >= 0)
        ht_progress_note(call->progress, "no point is used, so --point-frame has no effect");
    ht_clip_settle(clip);
    return true;
}

/* The settings borrow from `corrections`, which the caller frees. */
static bool take_edits(const cli_call *call, ht_settings *settings, ht_corrections **corrections,
                       ht_error *error) {
    const char *path = settings->corrections;
    if (!path)
        return true;
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return ht_fail(error, "%s: does not exist; check the name", path);
    if (ht_file_is_same(path, call->output ? call->output : "/dev/stdout"))
        return ht_fail_usage(error, "%s holds the corrections; give -o another name", path);
    *corrections = ht_corrections_read(path, error);
    if (!*corrections ||
        !ht_edits_of_video(*corrections, call->input, &settings->clip.edits, error))
        return false;
    ht_request_take_starts(&settings->clip.request, settings->clip.edits);
    return true;
}

static bool track_clip(const cli_call *call, const ht_settings *settings, GArray *rows,
                       ht_error *error) {
    g_autoptr(ht_frame_source) source =
        ht_video_open(call->input, &settings->clip.video, settings->work.threads, error);
    if (!source)
        return false;
    bool is_whole = ht_clip_track(source, &settings->clip, call->progress, rows, error);
    ht_tracked track = ht_tracked_of(&settings->clip, rows->data, rows->len);
    ht_cadence_tell(source, ht_tracked_count(&track, 0, source->info.frames_per_second),
                    call->progress);
    return is_whole;
}

static int fail_tracking(ht_error *error) {
    ht_clip_advise(error, "give the pixel to follow with --point X,Y, or, if the camera is fixed, "
                          "use --start motion");
    return cli_fail(error);
}

static int run(cli_call *call) {
    ht_settings settings;
    if (!cli_parse_stages(call, &settings, HT_STAGE_TRACK | HT_STAGE_OVERLAY))
        return call->exit_code;
    ht_error error;
    g_autoptr(ht_corrections) corrections = NULL;
    if (!check_overlay(call, &settings.overlay, &error) ||
        !take_edits(call, &settings, &corrections, &error) || !plan_start(call, &settings, &error))
        return cli_fail(&error);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    int exit_code = track_clip(call, &settings, rows, &error) ? CLI_DONE : fail_tracking(&error);
    if (rows->len == 0)
        return exit_code;
    ht_tracked track = ht_tracked_of(&settings.clip, rows->data, rows->len);
    if (ht_clip_way(&settings.clip) == HT_START_MOTION)
        ht_progress_note(call->progress, "%s: started at %.1f,%.1f, the leading tip of what moves",
                         call->input, track.rows->x, track.rows->y);
    note_losses(call, &track);
    g_autoptr(GString) table = ht_tracked_table(&track);
    if (!cli_write_result(call, table, &error))
        return cli_fail(&error);
    if (!settings.overlay.path || write_overlay(call, &settings, &track, &error))
        return exit_code;
    ht_error_prefix(&error, "the track is written, but not the overlay");
    cli_fail(&error);
    return CLI_INPUT_FAILED;
}

const cli_command cli_track = {
    {"track", "follow a hand's joints, or given points, through a video"},
    .input = "VIDEO",
    .output = "FILE",
    .prints = true,
    .details = "Without a point, the hand is found and --joint is followed. Writes a row for each "
               "frame: frame, t, x, y, confidence and status, or for named points and several "
               "joints NAME_x, NAME_y, NAME_conf and NAME_status. Where a point is lost, x and y "
               "are empty. A video that breaks off gives the track until then, and exit code 1.",
    .example = "track reach.mp4 --point 577,470 -o track.csv --overlay check.mp4",
    .run = run,
};
