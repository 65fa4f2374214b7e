/* Paths and speed profiles. A condition's mean is taken over all its trials at equal shares of each
 * movement's duration; only a sample of the trials themselves is drawn. */
#include "core/order.h"
#include "core/random.h"
#include "plot/lines.h"
#include "report/sections.h"
#include "report/wording.h"

#include <math.h>

enum {
    MOST_TRIALS_DRAWN = 100,
    SPEED = HT_MAX_AXES, /* the curves that follow the positions */
    PROGRESS
};

typedef struct {
    const ht_movement_summary *movement;
    const ht_condition *condition;
    bool is_mean;
} drawn_movement;

typedef struct {
    size_t count, drawn;
    double sums[SPEED + 1][HT_CURVE_POINTS], counts[SPEED + 1][HT_CURVE_POINTS];
    ht_movement_summary mean;
} condition_curves;

static const float *curve_of(const ht_movement_summary *movement, int curve) {
    return curve == SPEED ? movement->speed : movement->position[curve];
}

static void add_movement(condition_curves *curves, const ht_movement_summary *movement) {
    curves->count++;
    for (int curve = 0; curve <= SPEED; curve++)
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            if (isfinite(curve_of(movement, curve)[point])) {
                curves->sums[curve][point] += curve_of(movement, curve)[point];
                curves->counts[curve][point]++;
            }
}

static void take_mean(condition_curves *curves) {
    for (int curve = 0; curve <= SPEED; curve++) {
        float *mean = curve == SPEED ? curves->mean.speed : curves->mean.position[curve];
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            mean[point] = (float)(curves->sums[curve][point] / curves->counts[curve][point]);
    }
}

/* At random, since every nth trial could fall in step with the study's design. */
static void choose_trials(const ht_overview *overview, condition_curves *curves, size_t most,
                          GArray *drawn) {
    ht_random random = ht_random_stream(0, 0);
    g_autofree size_t *passed = g_new0(size_t, overview->condition_count);
    for (size_t i = 0; i < overview->input->trial_count; i++) {
        size_t index = overview->condition_of[i];
        drawn_movement trial = {ht_used_movement(&overview->input->trials[i]),
                                &overview->conditions[index], false};
        if (trial.movement && ht_random_below(&random, curves[index].count - passed[index]++) <
                                  most - curves[index].drawn) {
            curves[index].drawn++;
            g_array_append_val(drawn, trial);
        }
    }
}

/* Where the speed axis may end so that a few wild trials do not flatten the rest; 0 for no need. */
static double speed_limit(const GArray *drawn) {
    g_autofree double *peaks = g_new(double, drawn->len);
    size_t count = 0;
    double highest = 0, highest_mean = 0;
    for (size_t i = 0; i < drawn->len; i++) {
        const drawn_movement *item = &g_array_index(drawn, drawn_movement, i);
        double peak = 0;
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            peak = fmax(peak, item->movement->speed[point]);
        highest = fmax(highest, peak);
        if (item->is_mean)
            highest_mean = fmax(highest_mean, peak);
        else
            peaks[count++] = peak;
    }
    double limit = 1.5 * fmax(ht_quantile(peaks, count, 0.5), highest_mean);
    return highest > limit ? limit : 0;
}

static void append_figure(GString *page, const GArray *drawn, ht_line_chart chart, int across,
                          int up, const char *caption) {
    float progress[HT_CURVE_POINTS];
    for (int point = 0; point < HT_CURVE_POINTS; point++)
        progress[point] = 100.0F * (float)point / (HT_CURVE_POINTS - 1);
    g_autofree ht_line *lines = g_new(ht_line, drawn->len);
    for (size_t i = 0; i < drawn->len; i++) {
        const drawn_movement *item = &g_array_index(drawn, drawn_movement, i);
        lines[i] = (ht_line){across == PROGRESS ? progress : curve_of(item->movement, across),
                             curve_of(item->movement, up), HT_CURVE_POINTS, item->condition->pen,
                             item->is_mean ? item->condition->name : NULL};
    }
    chart.lines = lines;
    chart.line_count = drawn->len;
    ht_markup(page, "<figure><h3>%s</h3>", chart.title);
    ht_plot_lines(page, &chart);
    ht_markup(page, "<figcaption>%s</figcaption></figure>\n", caption);
}

static void append_paths(GString *page, const ht_overview *overview, const GArray *drawn,
                         int across, int up, bool in_depth) {
    g_autofree char *x_title = g_strdup_printf("%c (%s)", 'x' + across, overview->length_unit);
    g_autofree char *y_title = g_strdup_printf("%c (%s)", 'x' + up, overview->length_unit);
    g_autofree char *title = in_depth
                                 ? g_strdup_printf("Paths in %c and %c", 'x' + across, 'x' + up)
                                 : g_strdup("Paths");
    bool y_down = overview->input->in_video_pixels && up == 1;
    append_figure(page, drawn,
                  (ht_line_chart){title, x_title, y_title, .is_path = true, .y_down = y_down},
                  across, up,
                  y_down ? "As in the video, y points down. Both axes have the same scale; a dot "
                           "marks each mean's start."
                         : "Both axes have the same scale; a dot marks each mean's start.");
}

static void append_speeds(GString *page, const ht_overview *overview, const GArray *drawn) {
    g_autofree char *y_title = g_strdup_printf("speed (%s/s)", overview->length_unit);
    double limit = speed_limit(drawn);
    g_autofree char *caption =
        g_strconcat("Each movement is stretched to the same duration.",
                    limit > 0 ? " The fastest trials run off the top." : "", NULL);
    append_figure(page, drawn,
                  (ht_line_chart){"Speed profiles", "time (% of the movement)", y_title,
                                  .y_from_zero = true, .y_limit = limit},
                  PROGRESS, SPEED, caption);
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
                  : "“Units” are those of the samples, which do not name them.");
}

void ht_section_movements(GString *page, const ht_overview *overview) {
    g_autofree condition_curves *curves = g_new0(condition_curves, overview->condition_count);
    bool in_depth = true;
    for (size_t i = 0; i < overview->input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&overview->input->trials[i]);
        if (movement) {
            add_movement(&curves[overview->condition_of[i]], movement);
            in_depth = in_depth && movement->axes == 3;
        }
    }
    g_autoptr(GArray) drawn = g_array_new(false, false, sizeof(drawn_movement));
    size_t most = MAX(1, MOST_TRIALS_DRAWN / overview->condition_count);
    choose_trials(overview, curves, most, drawn);
    append_note(page, overview, drawn->len, most);

    ht_markup(page, "<p class=\"legend\">");
    for (size_t i = 0; i < overview->condition_count; i++) {
        if (curves[i].count == 0)
            continue;
        take_mean(&curves[i]);
        drawn_movement mean = {&curves[i].mean, &overview->conditions[i], true};
        g_array_append_val(drawn, mean);
        ht_markup(page, "<span>");
        ht_plot_swatch(page, &mean.condition->pen);
        ht_markup(page, "<bdi>%s</bdi> <span class=\"note\">(%s)</span></span>",
                  mean.condition->name, ht_counted(curves[i].count, "trial").text);
    }
    ht_markup(page, "</p>\n<div class=\"grid\">");
    append_paths(page, overview, drawn, 0, 1, in_depth);
    if (in_depth) {
        append_paths(page, overview, drawn, 0, 2, in_depth);
        append_paths(page, overview, drawn, 2, 1, in_depth);
    }
    append_speeds(page, overview, drawn);
    ht_markup(page, "</div>\n");
}
