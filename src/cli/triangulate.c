#include "cli/command.h"
#include "geometry/bones.h"
#include "pipeline/cameras/track_files.h"

typedef struct {
    const char *calibration, *cameras, *offsets, *joints;
} request;

static const ht_option options[] = {
    {"calibration", "FILE", "the cameras' calibration", HT_OPTION_TEXT,
     .offset = offsetof(request, calibration)},
    {"cameras", "NAME,...", "the camera of each track; by default, the calibration's in order",
     HT_OPTION_TEXT, .offset = offsetof(request, cameras)},
    {"offset", "SECONDS,...",
     "how much later each camera after the first was started; auto, the default, finds it",
     HT_OPTION_TEXT, .offset = offsetof(request, offsets)},
    {"joint", "NAME,...", "the points to take; by default, all that the tracks share",
     HT_OPTION_TEXT, .offset = offsetof(request, joints)},
    {0},
};

static bool check_usage(const cli_call *call, const request *asked, ht_error *error) {
    if (!asked->calibration)
        return ht_fail_usage(error, "name the cameras' calibration, with --calibration FILE");
    if (call->inputs->len > HT_MAX_CAMERAS)
        return ht_fail_usage(error, "give at most %d tracks, one from each camera", HT_MAX_CAMERAS);
    return cli_check_output(call, asked->calibration, error);
}

static bool take_offsets(const char *list, ht_track_files *files, ht_error *error) {
    static const ht_option one = {"offset", "SECONDS", .kind = HT_OPTION_NUMBER, .minimum = -1e10,
                                  .maximum = 1e10};
    if (!list || g_str_equal(list, "auto"))
        return true;
    g_auto(GStrv) words = g_strsplit(list, ",", -1);
    if ((int)g_strv_length(words) != files->count - 1)
        return ht_fail_usage(error,
                             "--offset takes a value for each track after the first, which makes "
                             "%d, not %u; write decimals with a point",
                             files->count - 1, g_strv_length(words));
    for (int view = 1; view < files->count; view++)
        if (!g_str_equal(g_strstrip(words[view - 1]), "auto") &&
            !ht_option_parse_numbers(&one, words[view - 1], &files->views[view].offset_seconds,
                                     error))
            return false;
    return true;
}

static bool take_cameras(const request *asked, const ht_calibration *calibration,
                         ht_track_files *files, ht_error *error) {
    g_auto(GStrv) names = asked->cameras ? g_strsplit(asked->cameras, ",", -1) : NULL;
    if (names && (int)g_strv_length(names) != files->count)
        return ht_fail_usage(error, "--cameras takes a name for each track, which makes %d, not %u",
                             files->count, g_strv_length(names));
    /* Two views test each other, but nothing would show that one view has the wrong camera. */
    if (!names && files->count == 1 && calibration->count > 1 &&
        ht_camera_is_flat(calibration->cameras))
        return ht_fail_usage(error, "%s has %d cameras; name this track's with --cameras",
                             asked->calibration, calibration->count);
    for (int view = 0; view < files->count; view++) {
        const char *name = names ? g_strstrip(names[view]) : NULL;
        files->views[view].camera = ht_calibration_camera(calibration, name, view, error);
        if (!files->views[view].camera) {
            ht_error_prefix(error, "%s", asked->calibration);
            return false;
        }
    }
    return true;
}

static void tell_view(const cli_call *call, const ht_triangulation *result, int view) {
    const char *path = call->inputs->pdata[view];
    const ht_view_clock *clock = &result->clocks[view];
    if (isnan(clock->offset_seconds))
        ht_progress_note(call->progress, "%s: is not used, as it cannot be timed (%s)", path,
                         result->untimed.message);
    if (clock->is_found)
        ht_progress_note(call->progress, "%s: offset %.5f s, standard error %.2f ms", path,
                         clock->offset_seconds, 1e3 * clock->uncertainty_seconds);
    if (clock->drift != 0)
        ht_progress_note(call->progress, "%s: its clock drifts by %+.1f ppm, which is corrected",
                         path, 1e6 * clock->drift);
    if (result->dropped_counts[view])
        ht_progress_note(call->progress,
                         "%s: disagrees with the others, and is dropped, at %zu positions", path,
                         result->dropped_counts[view]);
}

static void tell(const cli_call *call, const ht_triangulation *result, bool is_in_metres) {
    for (int view = 0; view < result->views; view++)
        tell_view(call, result, view);
    g_autoptr(GString) line = g_string_new(NULL);
    g_string_printf(line, "%zu of %zu positions, in %s", result->status_counts[HT_PLACE_OK],
                    result->count * result->points,
                    is_in_metres ? "metres" : "calibration units (the calibration names no unit)");
    for (int status = HT_PLACE_OK + 1; status < HT_PLACE_STATUSES; status++)
        if (result->status_counts[status])
            g_string_append_printf(line, "; %s: %zu", HT_PLACE_STATUS_NAMES[status],
                                   result->status_counts[status]);
    ht_progress_note(call->progress, "%s", line->str);
    if (result->axes == 3)
        ht_progress_note(call->progress, "median reprojection error %.2f px; the limit is %.1f px",
                         result->median_reprojection_px, result->max_reprojection_px);
}

static void tell_bones(const cli_call *call, const ht_triangulation *result,
                       const char *const *names) {
    g_autoptr(GArray) bones = ht_bones_measure(result, names);
    if (bones->len == 0)
        return;
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < bones->len; i++) {
        const ht_bone *bone = &g_array_index(bones, ht_bone, i);
        g_string_append_printf(lines, "\n  %s to %s: mean %.3g, SD %.2g (%.1f%%)", bone->from,
                               bone->to, bone->mean, bone->deviation,
                               100 * bone->deviation / bone->mean);
    }
    ht_progress_note(call->progress, "finger bones vary in length by a median of %.1f%%%s",
                     100 * ht_bones_spread(bones), lines->str);
}

static bool triangulate(const cli_call *call, const request *asked,
                        const ht_triangulation_settings *settings, ht_error *error) {
    g_autoptr(ht_calibration) calibration = ht_calibration_read(asked->calibration, error);
    if (!calibration)
        return false;
    ht_calibration_to_metres(calibration);
    g_autoptr(ht_track_files) files =
        ht_track_files_read((const char *const *)call->inputs->pdata, (int)call->inputs->len,
                            asked->joints, call->work.threads, error);
    if (!files || !take_offsets(asked->offsets, files, error) ||
        !take_cameras(asked, calibration, files, error))
        return false;
    g_autoptr(ht_triangulation) result =
        ht_triangulate(files->views, files->count, settings, call->work.threads, error);
    if (!result) {
        g_autoptr(GString) message = g_string_new(error->message);
        g_string_replace(message, "give the offset", "give --offset SECONDS", 1);
        if (!asked->cameras && calibration->count > files->count && files->count > 1)
            g_string_append(message, ". Unless these are the calibration's first cameras, name "
                                     "them with --cameras");
        ht_error_set(error, error->kind, "%s", message->str);
        return false;
    }
    tell(call, result, calibration->metres_per_unit > 0);
    tell_bones(call, result, files->names);
    ht_triangulation_table table = {result, files->names};
    return cli_write_rows(
        call, &(ht_rows){result->count, ht_triangulation_append, &table, call->work.threads},
        error);
}

static int run(cli_call *call) {
    request asked = {0};
    ht_triangulation_settings settings = ht_triangulation_defaults();
    if (!cli_parse(call, (ht_option_group[]){
                             {options, &asked}, {ht_triangulation_options, &settings}, {0}}))
        return call->exit_code;
    ht_error error;
    return check_usage(call, &asked, &error) && triangulate(call, &asked, &settings, &error)
               ? CLI_DONE
               : cli_fail(&error);
}

const cli_command cli_triangulate = {
    {"triangulate", "turn the tracks of calibrated cameras into one track in 3D"},
    .input = "TRACK...",
    .output = "FILE",
    .prints = true,
    .details = "Takes a track from each camera, of one point or of many. The cameras need share "
               "neither a start nor a frame rate: the offset is found from the motion, or refused "
               "with the reason. Writes t, x, y, z, reprojection_px, views and status at the "
               "fastest camera's samples, on the first track's clock, in metres if the calibration "
               "has a unit. One track with a scale or a plane gives x and y.",
    .example = "triangulate side.csv top.csv --calibration cameras.json -o reach.csv",
    .run = run,
};
