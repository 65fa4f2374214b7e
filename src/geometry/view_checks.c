#include "geometry/view_checks.h"

static const double MOST_OUTSIDE_SHARE = 0.1;

static bool check_kind(const ht_camera_view *view, int count, ht_error *error) {
    const ht_camera *camera = view->camera;
    if (count == 1 && !ht_camera_is_flat(camera))
        return ht_fail(error,
                       "%s: one view gives no depth, and camera %s has no scale or plane; add "
                       "another camera's track, or calibrate a scale or a plane",
                       view->label, camera->name);
    if (count > 1 && camera->kind != HT_CAMERA_POSED)
        return ht_fail(error,
                       "%s: camera %s has no pose (R and T), which several views need; calibrate "
                       "the cameras together",
                       view->label, camera->name);
    return true;
}

static bool check_picture(const ht_camera_view *view, ht_error *error) {
    size_t seen = 0, outside = 0;
    const double *example = NULL;
    for (size_t row = 0; row < view->count; row++)
        for (int point = 0; point < view->points; point++) {
            if (!ht_view_shows(view, row, point))
                continue;
            seen++;
            if (!ht_view_covers(view, ht_view_pixel(view, row, point))) {
                example = ht_view_pixel(view, row, point);
                outside++;
            }
        }
    if (seen == 0)
        return ht_fail(error, "%s: has no position at all; track it again", view->label);
    if (!example || (double)outside <= MOST_OUTSIDE_SHARE * (double)seen)
        return true;
    double size[2];
    ht_camera_picture(view->camera, size);
    return ht_fail(error,
                   "%s: %zu of %zu positions, such as %.0f,%.0f, lie outside the picture of camera "
                   "%s (%s%.0fx%.0f); give the tracks in the order of the cameras, from videos of "
                   "the size that was calibrated",
                   view->label, outside, seen, example[0], example[1], view->camera->name,
                   view->camera->width ? "" : "by its principal point about ", size[0], size[1]);
}

static bool check_apart(const ht_camera_view *first, const ht_camera_view *second,
                        ht_error *error) {
    double from[3], to[3];
    ht_camera_centre(first->camera, from);
    ht_camera_centre(second->camera, to);
    ht_move3(to, -1, from, to);
    if (ht_dot3(to, to) <= 1e-14 * ht_dot3(from, from))
        return ht_fail(error,
                       "%s and %s: cameras %s and %s stand in the same place, which gives no "
                       "depth; give each track a camera of its own",
                       first->label, second->label, first->camera->name, second->camera->name);
    if (first->count == second->count &&
        !memcmp(first->pixels, second->pixels, 2 * first->count * first->points * sizeof(double)))
        return ht_fail(error, "%s and %s are the same track; give one from each camera",
                       first->label, second->label);
    return true;
}

bool ht_views_check(const ht_camera_view *views, int count, ht_error *error) {
    for (int view = 0; view < count; view++) {
        if (!check_kind(&views[view], count, error) || !check_picture(&views[view], error))
            return false;
        for (int other = 0; other < view; other++)
            if (!check_apart(&views[other], &views[view], error))
                return false;
    }
    return true;
}

static bool check_counts(const ht_triangulation *result, double most_median_px, ht_error *error) {
    const size_t *counts = result->status_counts;
    size_t shared = result->count * result->points - counts[HT_PLACE_LOST];
    if (shared == 0)
        return ht_fail(error, "no two views see a point at the same time; check the offset, which "
                              "is positive for a camera that was started later");
    if (2 * counts[HT_PLACE_BEHIND] > shared)
        return ht_fail(error, "the rays meet behind a camera; check the order of the tracks, and "
                              "that R and T lead from the world to the camera, as in OpenCV");
    if (2 * counts[HT_PLACE_PARALLEL] > shared)
        return ht_fail(error, "the rays are within 2 degrees of parallel, which gives no depth; "
                              "set the cameras further apart, and not facing each other");
    if (2 * counts[HT_PLACE_OUTSIDE] > shared)
        return ht_fail(error, "most positions lie beyond what the calibration covers; calibrate "
                              "with points all over the picture");
    if (2 * counts[HT_PLACE_OK] < shared || result->median_reprojection_px > most_median_px)
        return ht_fail(error,
                       "the views disagree, by a median reprojection error of %.1f px; check that "
                       "they follow the same point, and that the calibration is of these cameras "
                       "as they stood. --max-reprojection sets what is accepted",
                       result->median_reprojection_px);
    return true;
}

bool ht_views_check_result(const ht_camera_view *views, const ht_triangulation *result,
                           const ht_triangulation_settings *settings, ht_error *error) {
    double most_median_px = result->max_reprojection_px / 2;
    if (check_counts(result, settings->max_reprojection_px > 0 ? INFINITY : most_median_px, error))
        return true;
    g_autoptr(GString) labels = g_string_new(views->label);
    for (int view = 1; view < result->views; view++)
        g_string_append_printf(labels, "%s%s", view + 1 < result->views ? ", " : " and ",
                               views[view].label);
    ht_error_prefix(error, "%s", labels->str);
    return false;
}
