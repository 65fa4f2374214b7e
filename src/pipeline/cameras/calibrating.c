#include "pipeline/cameras/calibrating.h"

#include "core/file.h"
#include "geometry/fit/from_boards.h"
#include "geometry/fit/known_points.h"
#include "geometry/fit/screen.h"
#include "geometry/foreign.h"
#include "pipeline/cameras/board_search.h"

static bool blame(const char *path, ht_error *error) {
    ht_error_prefix(error, "%s", path);
    return false;
}

/* Gives NULL for no list. With one camera, the entry may itself hold commas. */
static bool split(const char *option, const char *list, int cameras, GStrv *entries,
                  ht_error *error) {
    *entries = list ? g_strsplit(list, ",", cameras == 1 ? 1 : -1) : NULL;
    return !list || g_strv_length(*entries) == (guint)cameras ||
           ht_fail_usage(error, "--%s needs %d entries, one for each camera, with commas between",
                         option, cameras);
}

/* From --video, or from --size, of which one may serve all cameras. */
static bool read_sizes(const ht_calibrating *job, int cameras, int sizes[][2], ht_error *error) {
    g_auto(GStrv) videos = NULL;
    g_auto(GStrv) texts = NULL;
    if (job->videos && job->sizes)
        return ht_fail_usage(error, "give either --video or --size, not both");
    bool is_common = job->sizes && ht_size_parse(job->sizes, sizes[0]);
    if (!split("video", job->videos, cameras, &videos, error) ||
        !split("size", is_common ? NULL : job->sizes, cameras, &texts, error))
        return false;
    for (int i = 0; i < cameras; i++) {
        if (videos && !ht_picture_size(videos[i], sizes[i], error))
            return false;
        if (job->sizes && !ht_size_parse(texts ? texts[i] : job->sizes, sizes[i]))
            return ht_fail_usage(error, "--size takes pixels as in 1920x1080, not '%s'",
                                 job->sizes);
    }
    return true;
}

static bool set_size(ht_camera *camera, const int size[2], ht_error *error) {
    if (size[0] == 0)
        return true;
    if (camera->width && !ht_camera_check_picture(camera, size[0], size[1], error))
        return false;
    camera->width = size[0];
    camera->height = size[1];
    return true;
}

/* Stricter, for where nobody has vouched that the lens belongs to pictures of this size. */
static bool fit_size(ht_camera *camera, const int size[2], ht_error *error) {
    return size[0] == 0 || (ht_camera_check_picture(camera, size[0], size[1], error) &&
                            set_size(camera, size, error));
}

static bool name_cameras(const ht_calibrating *job, ht_calibration *calibration, ht_error *error) {
    g_auto(GStrv) names = NULL;
    if (!split("names", job->names, calibration->count, &names, error))
        return false;
    for (int i = 0; i < calibration->count; i++) {
        char *name = calibration->cameras[i].name;
        const size_t room = sizeof calibration->cameras->name;
        if (names && (!g_utf8_validate(names[i], -1, NULL) ||
                      g_strlcpy(name, g_strstrip(names[i]), room) >= room))
            return ht_fail_usage(error, "--names takes UTF-8 names of up to %zu bytes", room - 1);
        if (!*name)
            g_snprintf(name, room, "%d", i + 1);
    }
    return true;
}

/* In a file of several cameras, the lens is that of the same name, or else the same place. */
static bool take_lens(const char *path, bool is_for_all, int index, ht_camera *camera,
                      ht_error *error) {
    g_autoptr(ht_calibration) file = ht_calibration_read(path, error);
    if (!file)
        return false;
    if (is_for_all && file->count == 1)
        return ht_fail(
            error, "%s: holds one lens; give --lens a file for each camera, with commas between",
            path);
    const ht_camera *found =
        file->count == 1 ? file->cameras : ht_calibration_camera(file, camera->name, 0, error);
    if (!found && strcmp(file->cameras->name, "1") == 0)
        found = ht_calibration_camera(file, NULL, index, error);
    if (!found)
        return blame(path, error);
    if (found->lens.fx == 0)
        return ht_fail(error, "%s: holds no lens; make one with 'handtrace calibrate lens'", path);
    camera->lens = found->lens;
    camera->width = found->width;
    camera->height = found->height;
    return true;
}

static bool take_lenses(const ht_calibrating *job, ht_calibration *calibration, ht_error *error) {
    g_auto(GStrv) paths = NULL;
    bool is_common = job->lenses && g_file_test(job->lenses, G_FILE_TEST_EXISTS);
    if (!split("lens", is_common || calibration->count == 1 ? NULL : job->lenses,
               calibration->count, &paths, error))
        return false;
    for (int i = 0; job->lenses && i < calibration->count; i++)
        if (!take_lens(paths ? paths[i] : job->lenses, !paths && calibration->count > 1, i,
                       &calibration->cameras[i], error))
            return false;
    return true;
}

static bool take_unit(const ht_calibrating *job, ht_calibration *calibration, ht_error *error) {
    calibration->metres_per_unit = ht_metres_per_unit(job->unit);
    return job->unit ||
           ht_fail_usage(error, "say what the lengths are in, with --unit m, cm or mm");
}

bool ht_calibrating_scale(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    ht_calibration *calibration = &result->calibration;
    int size[2];
    if (isnan(job->from[0] + job->to[0] + job->length))
        return ht_fail_usage(error,
                             "give two points and their distance: --from, --to and --length");
    calibration->count = 1;
    if (!take_unit(job, calibration, error) || !name_cameras(job, calibration, error) ||
        !ht_picture_size(job->inputs[0], size, error))
        return false;
    return (set_size(calibration->cameras, size, error) &&
            ht_calibrate_scale(job->from, job->to, job->length, result, error)) ||
           blame(job->inputs[0], error);
}

static ht_clicks *read_clicks(const ht_calibrating *job, int axes, ht_error *error) {
    bool is_one = job->videos && g_file_test(job->videos, G_FILE_TEST_EXISTS);
    g_auto(GStrv) videos = job->videos ? g_strsplit(job->videos, ",", is_one ? 1 : -1) : NULL;
    g_autoptr(ht_clicks) clicks =
        ht_clicks_read(job->inputs[0], axes, (const char *const *)videos, error);
    int sizes[HT_MAX_CAMERAS][2] = {0};
    if (!clicks || !read_sizes(job, clicks->count, sizes, error))
        return NULL;
    for (int i = 0; i < clicks->count; i++) {
        ht_camera_clicks *camera = &clicks->cameras[i];
        if (!sizes[i][0] && camera->video && !ht_picture_size(camera->video, sizes[i], error))
            return NULL;
        if (sizes[i][0])
            camera->width = sizes[i][0], camera->height = sizes[i][1];
    }
    return g_steal_pointer(&clicks);
}

static bool from_points(const ht_calibrating *job, int axes, ht_calibrated *result,
                        ht_error *error) {
    ht_calibration *calibration = &result->calibration;
    g_autoptr(ht_clicks) clicks =
        take_unit(job, calibration, error) ? read_clicks(job, axes, error) : NULL;
    if (!clicks)
        return false;
    calibration->count = clicks->count;
    for (int i = 0; i < clicks->count; i++)
        memcpy(calibration->cameras[i].name, clicks->cameras[i].name, sizeof clicks->cameras->name);
    if (!name_cameras(job, calibration, error) || !take_lenses(job, calibration, error))
        return false;
    ht_fit_settings settings = {job->max_error_px, job->distortion_terms, job->mirrored};
    for (int i = 0; i < clicks->count; i++) {
        const ht_camera_clicks *own = &clicks->cameras[i];
        ht_camera *camera = &calibration->cameras[i];
        if (!fit_size(camera, (int[2]){own->width, own->height}, error))
            return blame(job->lenses, error);
        if (!camera->width)
            return ht_fail_usage(error, "say which pictures were marked, with --video or --size");
        if ((axes == 2 ? ht_calibrate_plane : ht_calibrate_pose)(own, &settings, i, result, error))
            continue;
        if (*own->name)
            ht_error_prefix(error, "camera %s", own->name);
        return blame(job->inputs[0], error);
    }
    return true;
}

bool ht_calibrating_plane(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    return from_points(job, 2, result, error);
}

bool ht_calibrating_points(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    result->calibration.has_screen = job->is_screen;
    return from_points(job, 3, result, error);
}

static ht_lens_settings lens_settings(const ht_calibrating *job) {
    return (ht_lens_settings){job->max_error_px, job->distortion_terms, job->most_views};
}

bool ht_calibrating_lens(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    ht_board board;
    result->calibration.count = 1;
    if (!name_cameras(job, &result->calibration, error) ||
        !ht_board_make(&job->board, &board, error))
        return false;
    ht_board_search search = {&board, false, NAN, job->threads, job->progress};
    g_autoptr(ht_board_footage) footage = ht_board_search_run(&search, job->inputs, error);
    ht_lens_settings settings = lens_settings(job);
    return footage && ht_calibrate_lens(&board, footage, &settings, result, NULL, error);
}

static bool check_rig(const ht_calibrating *job, int count, ht_error *error) {
    if (count < 2 || count > HT_MAX_CAMERAS)
        return ht_fail_usage(error, "give a video or a folder for each of 2 to %d cameras",
                             HT_MAX_CAMERAS);
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            if (ht_file_is_same(job->inputs[i], job->inputs[j]))
                return ht_fail_usage(error, "%s is given twice; give each camera's own footage",
                                     job->inputs[i]);
    return !isnan(job->board.square_mm) ||
           ht_fail_usage(error, "every length rests on the board's: measure a square of the "
                                "print, and give --square MM");
}

bool ht_calibrating_rig(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    ht_calibration *calibration = &result->calibration;
    ht_board board;
    int count = (int)g_strv_length((char **)job->inputs);
    if (!check_rig(job, count, error))
        return false;
    calibration->count = count;
    calibration->metres_per_unit = ht_metres_per_unit("mm");
    if (!name_cameras(job, calibration, error) || !take_lenses(job, calibration, error) ||
        !ht_board_make(&job->board, &board, error))
        return false;
    ht_board_search search = {&board, true, job->fps, job->threads, job->progress};
    g_autoptr(GPtrArray) all =
        g_ptr_array_new_with_free_func((GDestroyNotify)ht_board_footage_free);
    for (int i = 0; i < count; i++) {
        ht_board_footage *footage =
            ht_board_search_run(&search, (const char *const[]){job->inputs[i], NULL}, error);
        if (!footage)
            return false;
        g_ptr_array_add(all, footage);
        if (!fit_size(&calibration->cameras[i], (int[2]){footage->width, footage->height}, error))
            return blame(job->inputs[i], error);
    }
    ht_lens_settings settings = lens_settings(job);
    return ht_calibrate_rig(&board, (const ht_board_footage *const *)all->pdata, &settings, result,
                            error);
}

bool ht_calibrating_screen(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    if (!job->calibration)
        return ht_fail_usage(error, "name the cameras' file, with --calibration");
    g_autoptr(ht_calibration) cameras = ht_calibration_read(job->calibration, error);
    if (!cameras)
        return false;
    for (int i = 0; i < cameras->count; i++)
        if (cameras->cameras[i].kind != HT_CAMERA_POSED)
            return ht_fail(error,
                           "%s: camera %s has no pose; use 'calibrate rig' or 'points' first",
                           job->calibration, cameras->cameras[i].name);
    result->calibration = *cameras;
    g_autoptr(ht_clicks) clicks = read_clicks(job, 0, error);
    return clicks && (ht_calibrate_screen(clicks, job->max_error_px, result, error) ||
                      blame(job->inputs[0], error));
}

/* Sizes are read before the count of cameras is known, and one may serve them all. */
static bool read_hinted_sizes(const ht_calibrating *job, int sizes[][2], ht_error *error) {
    const char *list = job->videos ? job->videos : job->sizes;
    int count = 1;
    bool is_one = !list || (job->sizes && ht_size_parse(job->sizes, sizes[0]));
    for (; !is_one && (list = strchr(list, ',')); list++)
        count = MIN(count + 1, HT_MAX_CAMERAS);
    if (!read_sizes(job, count, sizes, error))
        return false;
    for (int i = 1; count == 1 && i < HT_MAX_CAMERAS; i++)
        memcpy(sizes[i], sizes[0], sizeof *sizes);
    return true;
}

bool ht_calibrating_convert(const ht_calibrating *job, ht_calibrated *result, ht_error *error) {
    ht_foreign_hints hints = {job->dlt_origin, job->dlt_first_pixel, .mirrored = job->mirrored};
    if (!read_hinted_sizes(job, hints.sizes, error))
        return false;
    g_autoptr(ht_calibration) read = ht_calibration_gather(job->inputs, &hints, error);
    if (!read || !name_cameras(job, read, error))
        return false;
    if (job->unit && ht_calibration_unit(read) && strcmp(job->unit, ht_calibration_unit(read)) != 0)
        return ht_fail_usage(error, "%s is in %s already; leave out --unit", job->inputs[0],
                             ht_calibration_unit(read));
    if (job->unit)
        read->metres_per_unit = ht_metres_per_unit(job->unit);
    for (int i = 0; i < read->count; i++) {
        ht_camera *camera = &read->cameras[i];
        if (!(job->videos && !job->dlt_origin ? fit_size : set_size)(camera, hints.sizes[i], error))
            return blame(job->inputs[0], error);
        g_string_append_printf(result->remarks, "camera %s: %s%s\n", camera->name,
                               camera->kind == HT_CAMERA_LENS ? "a lens without a pose" : "read",
                               camera->width ? "" : "; its picture size is unknown (--size)");
    }
    if (read->metres_per_unit == 0 && read->cameras->kind != HT_CAMERA_LENS)
        g_string_append(result->remarks, "the unit is unknown (--unit)\n");
    result->calibration = *read;
    return true;
}

bool ht_calibrating_write(const ht_calibrated *result, const char *path, GString *summary,
                          ht_error *error) {
    g_autoptr(ht_calibration) checked = ht_calibration_checked(&result->calibration, error);
    if (!checked)
        return blame("the result cannot be used", error);
    if (!ht_calibration_write(&result->calibration, path, error))
        return false;
    if (result->residuals->len == 0)
        return true;
    int stem = (int)(strlen(path) - (g_str_has_suffix(path, ".json") ? strlen(".json") : 0));
    g_autofree char *name = g_strdup_printf("%.*s.residuals.svg", stem, path);
    g_autoptr(GString) picture = ht_calibrated_picture(result);
    g_string_append_printf(summary, "the residuals are drawn in %s\n", name);
    return ht_file_write(name, picture, error);
}
