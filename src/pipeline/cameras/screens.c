#include "pipeline/cameras/screens.h"

#include "core/order.h"
#include "geometry/algebra.h"

enum {
    DISPARITY,
    VIEWING_DISTANCE,
    EYE_SEPARATION,
    EYE_X,
    EYE_Y
};

#define FIELD(name) offsetof(ht_screen_settings, name)

/* Each of the first five is also a column, spelt with underscores. */
const ht_option ht_screen_options[] = {
    {"disparity-mm", "MM", "on the screen; negative for a target in front of it, positive behind",
     HT_OPTION_NUMBER, FIELD(viewing_mm[DISPARITY]), .minimum = -1000, .maximum = 1000},
    {"viewing-distance-mm", "MM", "from the eyes to the screen", HT_OPTION_NUMBER,
     FIELD(viewing_mm[VIEWING_DISTANCE]), .minimum = 150, .maximum = 20000},
    {"eye-separation-mm", "MM", "from pupil to pupil", HT_OPTION_NUMBER,
     FIELD(viewing_mm[EYE_SEPARATION]), .minimum = 30, .maximum = 90},
    {"eye-x-mm", "MM", "how far the eyes are to the right of the screen's origin", HT_OPTION_NUMBER,
     FIELD(viewing_mm[EYE_X]), .minimum = -5000, .maximum = 5000},
    {"eye-y-mm", "MM", "how far they are above it", HT_OPTION_NUMBER, FIELD(viewing_mm[EYE_Y]),
     .minimum = -5000, .maximum = 5000},
    {"screen", "X,Y,Z",
     "the screen's origin, in the positions' coordinates (default: the calibration's)",
     HT_OPTION_NUMBER, FIELD(origin), .minimum = -1e6, .maximum = 1e6, .count = 3},
    {"screen-normal", "X,Y,Z", "the direction from that screen toward the viewer", HT_OPTION_NUMBER,
     FIELD(normal), .minimum = -1e6, .maximum = 1e6, .count = 3},
    {"screen-up", "X,Y,Z", "the direction that is up on it", HT_OPTION_NUMBER, FIELD(up),
     .minimum = -1e6, .maximum = 1e6, .count = 3},
    {0},
};

ht_screen_settings ht_screen_defaults(void) {
    return (ht_screen_settings){{NAN, NAN, NAN}, {0, 0, 1}, {0, 1, 0}, {NAN, NAN, NAN, NAN, NAN}};
}

static bool place_screen(const ht_screen_settings *settings, ht_screen *screen, ht_error *error) {
    double *right = screen->axes[0], *up = screen->axes[1], *normal = screen->axes[2];
    for (int axis = 0; axis < 3; axis++) {
        screen->origin[axis] = isnan(settings->origin[axis]) ? 0 : settings->origin[axis];
        normal[axis] = settings->normal[axis];
        up[axis] = settings->up[axis];
    }
    ht_normalise3(normal);
    ht_normalise3(up);
    ht_cross3(up, normal, right);
    if (ht_normalise3(right) < 0.1)
        return ht_fail_usage(error, "--screen-up must lie across --screen-normal, and neither may "
                                    "be 0,0,0; give the direction that is up on the screen");
    ht_cross3(normal, right, up);
    return true;
}

static int column_of(const ht_table *trials, int value) {
    g_autofree char *name = g_strdelimit(g_strdup(ht_screen_options[value].name), "-", '_');
    return ht_header_find(trials->header, name);
}

/* A cell wins over the option. */
static bool read_value(const ht_table *trials, size_t row, const ht_screen_settings *settings,
                       int value, double *metres, ht_error *error) {
    const ht_option *option = &ht_screen_options[value];
    int column = column_of(trials, value);
    double mm = NAN;
    if (!ht_table_number(trials, row, column, &mm, error))
        return false;
    if (mm < option->minimum || mm > option->maximum)
        return ht_fail_at(error, trials->header, ht_table_line(trials, row),
                          ": '%s' is %g, but must be from %g to %g; give it in millimetres",
                          trials->header->names[column], mm, option->minimum, option->maximum);
    *metres = (isnan(mm) ? settings->viewing_mm[value] : mm) / 1000;
    return true;
}

static bool read_viewing(const ht_table *trials, size_t row, const ht_screen_settings *settings,
                         ht_stereoscopy *viewing, ht_error *error) {
    double *const values[HT_VIEWING_VALUES] = {&viewing->disparity, &viewing->eye[2],
                                               &viewing->eye_separation, &viewing->eye[0],
                                               &viewing->eye[1]};
    for (int value = 0; value < HT_VIEWING_VALUES; value++)
        if (!read_value(trials, row, settings, value, values[value], error))
            return false;
    for (int value = VIEWING_DISTANCE; value <= EYE_SEPARATION; value++)
        if (!isnan(viewing->disparity) && isnan(*values[value]))
            return ht_fail_at(error, trials->header, ht_table_line(trials, row),
                              " has a disparity, but its depth needs --%s too, or a cell in the "
                              "column of that name",
                              ht_screen_options[value].name);
    ht_error cause;
    return ht_stereoscopy_check(viewing, &cause) ||
           ht_fail_at(error, trials->header, ht_table_line(trials, row), ": %s", cause.message);
}

/* The median apparent depth of the trials with the most crossed disparity; NaN if none is. */
static double nearest_depth_mm(const ht_stereoscopy *viewings, size_t rows) {
    double least = 0;
    for (size_t row = 0; row < rows; row++)
        least = fmin(least, viewings[row].disparity);
    g_autofree double *depths = g_new(double, rows);
    size_t count = 0;
    for (size_t row = 0; least < 0 && row < rows; row++)
        if (viewings[row].disparity == least)
            depths[count++] = ht_apparent_depth(&viewings[row]);
    return count ? round(1e4 * ht_quantile(depths, count, 0.5)) / 10 : NAN;
}

bool ht_screens_plan(const ht_table *trials, const ht_screen_settings *settings,
                     double *probe_depth_mm, const ht_progress *progress, ht_error *error) {
    if (!place_screen(settings, &(ht_screen){0}, error))
        return false;
    g_autofree ht_stereoscopy *viewings = g_new0(ht_stereoscopy, trials->rows);
    bool has_disparity = false;
    for (size_t row = 0; row < trials->rows; row++) {
        if (!read_viewing(trials, row, settings, &viewings[row], error) &&
            !ht_table_pass(trials, row, error))
            return false;
        has_disparity |= !isnan(viewings[row].disparity);
    }
    if (!has_disparity)
        ht_progress_note(progress, "%s gives no 'disparity_mm', so no apparent depth is known",
                         trials->header->path);
    if (isnan(*probe_depth_mm)) {
        *probe_depth_mm = nearest_depth_mm(viewings, trials->rows);
        if (!isnan(*probe_depth_mm))
            ht_progress_note(progress,
                             "comparing all trials %g mm in front of the screen, where the nearest "
                             "targets appear; --probe-depth-mm sets another depth",
                             *probe_depth_mm);
    }
    return true;
}

ht_screen ht_screen_of(const ht_table *trials, size_t row, const ht_screen_settings *settings,
                       double metres_per_unit, double probe_depth_mm) {
    ht_screen screen = {.metres_per_unit = metres_per_unit, .probe_depth = probe_depth_mm / 1000};
    ht_error unread;
    place_screen(settings, &screen, &unread);
    read_viewing(trials, row, settings, &screen.viewing, &unread);
    return screen;
}
