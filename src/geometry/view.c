#include "geometry/view.h"

#include "core/order.h"

enum {
    STEPS_FOR_PERIOD = 20000
};

/* Rows without a position may be repeated pictures, but a camera is not slower than this. */
static const double SLOWEST_REPEATED_SECONDS = 0.05;

static bool shows_any(const ht_camera_view *view, size_t row) {
    for (int point = 0; point < view->points; point++)
        if (ht_view_shows(view, row, point))
            return true;
    return false;
}

static double step_quantile(const ht_camera_view *view, bool only_shown, double share) {
    g_autofree double *steps = g_new(double, MIN(view->count, STEPS_FOR_PERIOD));
    size_t count = 0;
    double last = NAN;
    for (size_t row = 0; row < view->count && count < STEPS_FOR_PERIOD; row++) {
        if (only_shown && !shows_any(view, row))
            continue;
        if (view->time_seconds[row] > last)
            steps[count++] = view->time_seconds[row] - last;
        last = view->time_seconds[row];
    }
    return ht_quantile(steps, count, share);
}

double ht_view_period(const ht_camera_view *view) {
    double of_rows = step_quantile(view, false, 0.5), shown = step_quantile(view, true, 0.25);
    if (isnan(of_rows))
        return 0;
    return shown > of_rows && shown <= SLOWEST_REPEATED_SECONDS ? shown : of_rows;
}

bool ht_view_covers(const ht_camera_view *view, const double pixel[2]) {
    /* A tracker may follow a point a little past the edge; a guessed size may be a little off. */
    double size[2], margin = view->camera->width ? 0.05 : 0.3;
    ht_camera_picture(view->camera, size);
    for (int axis = 0; axis < 2; axis++)
        if (size[axis] > 0 && fabs(pixel[axis] / size[axis] - 0.5) > 0.5 + margin)
            return false;
    return true;
}

double ht_view_worst_error(const ht_camera_view *view) {
    double size[2];
    ht_camera_picture(view->camera, size);
    return fmax(8, 0.015 * fmax(size[0], size[1]));
}
