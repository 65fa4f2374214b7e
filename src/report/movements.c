/* Paths and speed profiles. A condition's mean is taken over all its trials at equal shares of each
 * movement's duration; only a sample of the trials themselves is drawn. */
#include "core/order.h"
#include "core/random.h"
#include "plot/lines.h"
#include "report/sections.h"
#include "report/wording.h"

#include <math.h>

enum {
    MOST_TRIALS_DRAWN = 100
};

/* The curves that follow the positions. */
enum {
    SPEED = HT_MAX_AXES,
    DEVIATION,
    SECONDS,
    PROGRESS,
    CURVE_COUNT
};

/* Of one trial, or of a condition's mean. */
typedef struct {
    float values[CURVE_COUNT][HT_CURVE_POINTS];
    const ht_condition *condition;
    bool is_mean;
} curve_set;

typedef struct {
    size_t trials, passed, drawn;
    double sums[CURVE_COUNT][HT_CURVE_POINTS], counts[CURVE_COUNT][HT_CURVE_POINTS];
} condition_tally;

/* From the line through the first and last point; NaN where those are one. */
static double deviation_at(const ht_movement_summary *movement, int point) {
    double chord_squared = 0, offset_squared = 0, product = 0;
    for (int axis = 0; axis < movement->axes; axis++) {
        const float *position = movement->position[axis];
        double chord = position[HT_CURVE_POINTS - 1] - position[0];
        double offset = position[point] - position[0];
        chord_squared += chord * chord;
        offset_squared += offset * offset;
        product += chord * offset;
    }
    return sqrt(fabs(offset_squared - product * product / chord_squared));
}

static curve_set curves_of(const ht_movement_summary *movement, const ht_condition *condition) {
    curve_set curves = {.condition = condition};
    for (int point = 0; point < HT_CURVE_POINTS; point++) {
        double share = point / (HT_CURVE_POINTS - 1.0);
        for (int axis = 0; axis < movement->axes; axis++)
            curves.values[axis][point] = movement->position[axis][point];
        curves.values[SPEED][point] = movement->speed[point];
        curves.values[DEVIATION][point] = (float)deviation_at(movement, point);
        curves.values[SECONDS][point] = (float)(share * movement->duration_seconds);
        curves.values[PROGRESS][point] = (float)(share * 100);
    }
    return curves;
}

static void add_to_tally(condition_tally *tally, const curve_set *curves) {
    for (int curve = 0; curve < CURVE_COUNT; curve++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            if (isfinite(curves->values[curve][point])) {
                tally->sums[curve][point] += curves->values[curve][point];
                tally->counts[curve][point]++;
            }
}

static curve_set mean_of(const condition_tally *tally, const ht_condition *condition) {
    curve_set mean = {.condition = condition, .is_mean = true};
    for (int curve = 0; curve < CURVE_COUNT; curve++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            mean.values[curve][point] =
                (float)(tally->sums[curve][point] / tally->counts[curve][point]);
    return mean;
}

/* Tallies every trial and returns the curves of `most` per condition. They are picked at random,
 * since every nth trial could fall in step with the study's design. */
static GArray *gather_trials(const ht_overview *overview, condition_tally *tallies, size_t most) {
    GArray *drawn = g_array_new(false, false, sizeof(curve_set));
    ht_random random = ht_random_stream(0, 0);
    for (size_t i = 0; i < overview->input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&overview->input->trials[i]);
        if (!movement)
            continue;
        condition_tally *tally = &tallies[overview->condition_of[i]];
        curve_set curves = curves_of(movement, &overview->conditions[overview->condition_of[i]]);
        add_to_tally(tally, &curves);
        if (ht_random_below(&random, tally->trials - tally->passed++) < most - tally->drawn) {
            tally->drawn++;
            g_array_append_val(drawn, curves);
        }
    }
    return drawn;
}

/* Where an axis may end so that a few wild trials do not flatten the rest; 0 for no need. */
static double axis_limit(const GArray *drawn, int curve) {
    g_autofree double *peaks = g_new(double, drawn->len);
    size_t count = 0;
    double highest = 0, highest_mean = 0;
    for (size_t i = 0; i < drawn->len; i++) {
        const curve_set *curves = &g_array_index(drawn, curve_set, i);
        double peak = 0;
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            peak = fmax(peak, curves->values[curve][point]);
        highest = fmax(highest, peak);
        if (curves->is_mean)
            highest_mean = fmax(highest_mean, peak);
        else
            peaks[count++] = peak;
    }
    double limit = 1.3 * fmax(ht_quantile(peaks, count, 0.75), highest_mean);
    return highest > 1.3 * limit ? limit : 0;
}

static char *axis_title(const ht_overview *overview, int curve) {
    if (curve == PROGRESS || curve == SECONDS)
        return g_strdup(curve == PROGRESS ? "time (% of the movement)" : "time from onset (s)");
    const char *names[] = {"x", "y", "z", [SPEED] = "speed", [DEVIATION] = "distance"};
    return g_strdup_printf("%s (%s%s)", names[curve], overview->length_unit,
                           curve == SPEED ? "/s" : "");
}

static void append_figure(GString *page, const ht_overview *overview, const GArray *drawn,
                          int across, int up, const char *title, const char *caption) {
    g_autofree ht_line *lines = g_new(ht_line, drawn->len);
    for (size_t i = 0; i < drawn->len; i++) {
        const curve_set *curves = &g_array_index(drawn, curve_set, i);
        lines[i] =
            (ht_line){curves->values[across], curves->values[up], HT_CURVE_POINTS,
                      curves->condition->pen, curves->is_mean ? curves->condition->name : NULL};
    }
    g_autofree char *x_title = axis_title(overview, across), *y_title = axis_title(overview, up);
    bool is_path = up < HT_MAX_AXES;
    ht_line_chart chart = {title,
                           x_title,
                           y_title,
                           lines,
                           drawn->len,
                           .is_path = is_path,
                           .y_down = overview->input->in_video_pixels && up == 1,
                           .y_from_zero = !is_path,
                           .x_limit = is_path ? 0 : axis_limit(drawn, across),
                           .y_limit = is_path ? 0 : axis_limit(drawn, up)};
    ht_markup(page, "<figure><h3>%s</h3>", title);
    ht_plot_lines(page, &chart);
    ht_markup(page, "<figcaption>%s%s%s</figcaption></figure>\n", caption,
              chart.y_down ? " As in the video, y points down." : "",
              chart.x_limit > 0 || chart.y_limit > 0 ? " Some trials run off the chart." : "");
}

static void append_figures(GString *page, const ht_overview *overview, const GArray *drawn,
                           bool in_depth) {
    static const char on_paths[] = "Both axes have the same scale; a dot marks each mean's start.";
    ht_markup(page, "<div class=\"grid\">");
    append_figure(page, overview, drawn, 0, 1, in_depth ? "Paths in x and y" : "Paths", on_paths);
    if (in_depth) {
        append_figure(page, overview, drawn, 0, 2, "Paths in x and z", on_paths);
        append_figure(page, overview, drawn, 2, 1, "Paths in z and y", on_paths);
    }
    append_figure(page, overview, drawn, PROGRESS, DEVIATION, "Distance from the straight path",
                  "On either side, so that movements in different directions do not cancel.");
    append_figure(page, overview, drawn, PROGRESS, SPEED, "Speed profiles",
                  "Each movement is stretched to the same duration.");
    append_figure(page, overview, drawn, SECONDS, SPEED, "Speed in real time",
                  "Each mean profile is drawn over its trials' mean duration.");
    ht_markup(page, "</div>\n");
}

static void append_note(GString *page, const ht_overview *overview, size_t drawn, size_t most) {
    ht_markup(page, "<p class=\"note\">Bold lines are means over all trials; where movements go to "
                    "different places, the mean runs between them. Faint lines are single trials");
    if (drawn < overview->movement_count)
        ht_markup(page, ": %zu of %zu, chosen at random, at most %zu%s", drawn,
                  overview->movement_count, most,
                  overview->condition_count > 1 ? " per condition" : "");
    ht_markup(page, ". %s</p>\n",
              overview->input->in_video_pixels
                  ? "Lengths are in pixels of the video, not calibrated."
                  : "The samples do not name their unit of length, so it is just called “units”.");
}

void ht_section_movements(GString *page, const ht_overview *overview) {
    g_autofree condition_tally *tallies = g_new0(condition_tally, overview->condition_count);
    bool in_depth = true;
    for (size_t i = 0; i < overview->input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&overview->input->trials[i]);
        tallies[overview->condition_of[i]].trials += movement != NULL;
        in_depth = in_depth && (!movement || movement->axes == 3);
    }
    size_t most = MAX(1, MOST_TRIALS_DRAWN / overview->condition_count);
    g_autoptr(GArray) drawn = gather_trials(overview, tallies, most);
    append_note(page, overview, drawn->len, most);

    ht_markup(page, "<p class=\"legend\">");
    if (!overview->conditions[0].is_rest)
        ht_markup(page, "<b><bdi>%s</bdi></b>", overview->input->label_name);
    for (size_t i = 0; i < overview->condition_count; i++) {
        if (tallies[i].trials == 0)
            continue;
        curve_set mean = mean_of(&tallies[i], &overview->conditions[i]);
        g_array_append_val(drawn, mean);
        ht_markup(page, "<span>");
        ht_plot_swatch(page, &mean.condition->pen);
        ht_markup(page, "<bdi>%s</bdi> <span class=\"note\">(%s)</span></span>",
                  mean.condition->name, ht_counted(tallies[i].trials, "trial").text);
    }
    ht_markup(page, "</p>\n");
    append_figures(page, overview, drawn, in_depth);
}
