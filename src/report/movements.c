/* Paths and speed profiles, by the label and by each other factor: the means with their bands, over
 * a sample of the trials themselves. */
#include "core/order.h"
#include "core/random.h"
#include "plot/lines.h"
#include "report/cameras.h"
#include "report/curves.h"
#include "report/sections.h"
#include "report/wording.h"

#include <math.h>

enum {
    MOST_TRIALS_DRAWN = 100
};

/* The used trials. */
typedef struct {
    const ht_overview *overview;
    ht_crossing crossing;
    const ht_movement_summary **movements;
    int *participants, *conditions;
    bool in_depth;
} trial_set;

/* Of one trial, or of a level's mean. */
typedef struct {
    ht_curves curves;
    int level;
    bool is_mean;
} drawn_curves;

/* The charts of one factor. */
typedef struct {
    const trial_set *trials;
    const ht_factor *factor;
    const ht_pen *pens;
    const ht_mean_curves *means;
    GArray *drawn;
} chart_set;

static void gather_trials(trial_set *set) {
    const ht_report_input *input = set->overview->input;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    size_t count = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_report_trial *trial = &input->trials[i];
        if (trial->left_out)
            continue;
        char *name = (char *)(trial->participant ? trial->participant : "");
        if (!g_hash_table_contains(numbers, name))
            g_hash_table_insert(numbers, name, GUINT_TO_POINTER(g_hash_table_size(numbers)));
        set->participants[count] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, name));
        set->conditions[count] = (int)set->overview->condition_of[i];
        set->movements[count++] = trial->movement;
        set->in_depth = set->in_depth && (!trial->movement || trial->movement->axes == 3);
    }
    set->crossing = input->effects ? input->effects->crossing
                                   : (ht_crossing){count, set->participants,
                                                   (int)g_hash_table_size(numbers), NULL, 0};
}

/* Up to `most` trials of each level. They are picked at random, since every nth trial could fall in
 * step with the study's design. `counts` is per level. */
static void pick_trials(chart_set *charts, const size_t *counts, size_t most) {
    g_autofree size_t *passed = g_new0(size_t, charts->factor->level_count);
    g_autofree size_t *picked = g_new0(size_t, charts->factor->level_count);
    ht_random random = ht_random_stream(0, 0);
    for (size_t i = 0; i < charts->trials->crossing.trial_count; i++) {
        const ht_movement_summary *movement = charts->trials->movements[i];
        int level = charts->factor->levels[i];
        if (movement && level != HT_NO_LEVEL &&
            ht_random_below(&random, counts[level] - passed[level]++) < most - picked[level]) {
            picked[level]++;
            drawn_curves own = {ht_curves_of(movement), level, false};
            g_array_append_val(charts->drawn, own);
        }
    }
}

/* Where an axis may end so that a few wild trials do not flatten the rest; 0 for no need. */
static double axis_limit(const GArray *drawn, int curve) {
    g_autofree double *peaks = g_new(double, drawn->len);
    size_t count = 0;
    double highest = 0, highest_mean = 0;
    for (size_t i = 0; i < drawn->len; i++) {
        const drawn_curves *own = &g_array_index(drawn, drawn_curves, i);
        double peak = 0;
        for (int point = 0; point < HT_CURVE_POINTS; point++)
            peak = fmax(peak, own->curves.values[curve][point]);
        highest = fmax(highest, peak);
        if (own->is_mean)
            highest_mean = fmax(highest_mean, peak);
        else
            peaks[count++] = peak;
    }
    double limit = 1.3 * fmax(ht_quantile(peaks, count, 0.75), highest_mean);
    return highest > 1.3 * limit ? limit : 0;
}

static char *axis_title(const ht_overview *overview, int curve) {
    if (curve == HT_CURVE_PROGRESS)
        return g_strdup("time (% of the movement)");
    if (curve == HT_CURVE_SECONDS)
        return g_strdup("time from onset (s)");
    const char *names[] = {"x", "y",
                           "z", [HT_CURVE_SPEED] = "speed", [HT_CURVE_DEVIATION] = "distance"};
    const char *const from_screen[HT_MAX_AXES] = {"x, to the right", "y, up", "z, from the screen"};
    bool is_tied = curve < HT_MAX_AXES && overview->input->in_screen_frame;
    return g_strdup_printf("%s (%s%s)", is_tied ? from_screen[curve] : names[curve],
                           overview->length_unit, curve == HT_CURVE_SPEED ? "/s" : "");
}

/* `outlines` and `bands` have room for each level's. Returns the number of bands. */
static size_t fill_lines(const chart_set *charts, int across, int up, ht_line *lines,
                         ht_band *outlines, ht_line *bands) {
    size_t count = 0;
    for (size_t i = 0; i < charts->drawn->len; i++) {
        const drawn_curves *own = &g_array_index(charts->drawn, drawn_curves, i);
        ht_band *outline = &outlines[own->level];
        lines[i] = (ht_line){own->curves.values[across], own->curves.values[up], HT_CURVE_POINTS,
                             charts->pens[own->level],
                             own->is_mean ? charts->factor->level_names[own->level] : NULL};
        if (own->is_mean &&
            ht_mean_curves_band(charts->means, own->level, &own->curves, across, up, outline))
            bands[count++] =
                (ht_line){outline->x, outline->y, G_N_ELEMENTS(outline->x), lines[i].pen, NULL};
    }
    return count;
}

static bool is_before_screen(const trial_set *trials) {
    return trials->in_depth && trials->overview->input->in_screen_frame;
}

static void append_figure(GString *page, const chart_set *charts, int across, int up,
                          const char *title, const char *caption) {
    const ht_overview *overview = charts->trials->overview;
    g_autofree ht_line *lines = g_new(ht_line, charts->drawn->len);
    g_autofree ht_band *outlines = g_new(ht_band, charts->factor->level_count);
    g_autofree ht_line *bands = g_new(ht_line, charts->factor->level_count);
    bool is_path = up < HT_MAX_AXES, shows_screen = is_before_screen(charts->trials);
    size_t band_count = fill_lines(charts, across, up, lines, outlines, bands);
    /* From the front a reach is seen end-on, and a band across its path only curls up. */
    if (shows_screen && across == 0 && up == 1)
        band_count = 0;
    g_autofree char *x_title = axis_title(overview, across), *y_title = axis_title(overview, up);
    ht_line_chart chart = {title,
                           x_title,
                           y_title,
                           lines,
                           charts->drawn->len,
                           .is_path = is_path,
                           .y_down = (overview->input->in_video_pixels && up == 1) ||
                                     (shows_screen && up == 2),
                           .x_wall = shows_screen && across == 2 ? "screen" : NULL,
                           .y_wall = shows_screen && up == 2 ? "screen" : NULL,
                           .y_from_zero = !is_path,
                           .x_limit = is_path ? 0 : axis_limit(charts->drawn, across),
                           .y_limit = is_path ? 0 : axis_limit(charts->drawn, up),
                           .bands = bands,
                           .band_count = band_count};
    ht_markup(page, "<figure><h3>%s</h3>", title);
    ht_plot_lines(page, &chart);
    ht_markup(page, "<figcaption>%s%s%s", caption,
              chart.y_down && up == 1 ? " As in the video, y points down." : "",
              chart.x_limit > 0 || chart.y_limit > 0 ? " Some trials run off the chart." : "");
    if (band_count > 0)
        ht_markup(page, " Bands: 95%% interval of the mean%s, over %s.",
                  is_path ? " across the path" : "",
                  charts->trials->crossing.participant_count == 1 ? "the trials" : "participants");
    ht_markup(page, "</figcaption></figure>\n");
}

/* Only the first factor, which has no `suffix` to its titles, gets all the figures. */
static void append_figures(GString *page, const chart_set *charts, const char *suffix) {
    static const char on_paths[] = "Both axes have the same scale; a dot marks each mean's start.";
    bool has_screen = is_before_screen(charts->trials);
    bool in_depth = charts->trials->in_depth && !has_screen;
    const struct {
        bool is_wanted;
        int across, up;
        const char *title, *caption;
    } figures[] = {
        {has_screen, 2, 1, "Side view",
         "From the participant's left, with the screen edge-on. Both axes have the same scale; a "
         "dot marks each mean's start."},
        {has_screen, 0, 2, "Top view",
         "From above, with the participant at the bottom. Both axes have the same scale."},
        {has_screen, 0, 1, "Front view",
         "As the participant sees it, facing the screen. Both axes have the same scale."},
        {!has_screen, 0, 1, in_depth ? "Paths in x and y" : "Paths", on_paths},
        {in_depth, 0, 2, "Paths in x and z", on_paths},
        {in_depth, 2, 1, "Paths in z and y", on_paths},
        {!suffix, HT_CURVE_PROGRESS, HT_CURVE_DEVIATION, "Distance from the straight path",
         "On either side, so that movements in different directions do not cancel."},
        {true, HT_CURVE_PROGRESS, HT_CURVE_SPEED, "Speed profiles",
         "Each movement is stretched to the same duration."},
        {!suffix, HT_CURVE_SECONDS, HT_CURVE_SPEED, "Speed in real time",
         "Each mean profile is drawn over its mean duration."},
    };
    ht_markup(page, "<div class=\"grid\">");
    for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
        g_autofree char *title = g_strconcat(figures[i].title, suffix, NULL);
        if (figures[i].is_wanted)
            append_figure(page, charts, figures[i].across, figures[i].up, title,
                          figures[i].caption);
    }
    ht_markup(page, "</div>\n");
}

static void append_note(GString *page, const chart_set *charts, size_t most) {
    const ht_overview *overview = charts->trials->overview;
    ht_markup(page,
              "<p class=\"note\">Bold lines are means%s; where movements go to different places, "
              "the mean runs between them. Faint lines are single trials",
              charts->trials->crossing.participant_count == 1
                  ? " over all trials"
                  : " in which each participant counts once");
    if (charts->drawn->len < overview->movement_count)
        ht_markup(page, ": %u of %zu, chosen at random, at most %zu%s", charts->drawn->len,
                  overview->movement_count, most,
                  charts->factor->level_count > 1 ? " per condition" : "");
    g_autofree char *lengths = ht_lengths_account(overview);
    ht_markup(page, ". %s%s</p>\n",
              overview->input->effects && charts->trials->crossing.participant_count > 1
                  ? "Bands can overlap though everyone differs the same way "
                    "between conditions; the tests are under Effects. "
                  : "",
              lengths);
}

static void append_factor(GString *page, const trial_set *trials, const ht_crossing *crossing,
                          int index, const ht_pen *pens, bool is_first) {
    const ht_factor *factor = &crossing->factors[index];
    g_autoptr(ht_mean_curves) means = ht_mean_curves_new(crossing, index, trials->movements);
    g_autoptr(GArray) drawn = g_array_new(false, false, sizeof(drawn_curves));
    chart_set charts = {trials, factor, pens, means, drawn};
    g_autofree size_t *counts = g_new0(size_t, factor->level_count);
    for (size_t i = 0; i < crossing->trial_count; i++)
        if (trials->movements[i] && factor->levels[i] != HT_NO_LEVEL)
            counts[factor->levels[i]]++;
    size_t most = MAX(1, MOST_TRIALS_DRAWN / factor->level_count);
    pick_trials(&charts, counts, most);
    if (is_first)
        append_note(page, &charts, most);

    ht_markup(page, "<p class=\"legend%s\">", is_first ? "" : " further");
    if (factor->name)
        ht_markup(page, "<b><bdi>%s</bdi></b>", factor->name);
    for (int level = 0; level < factor->level_count; level++) {
        if (counts[level] == 0)
            continue;
        drawn_curves mean = {ht_mean_curves_at(means, level), level, true};
        g_array_append_val(drawn, mean);
        ht_markup(page, "<span>");
        ht_plot_swatch(page, &pens[level]);
        ht_markup(page, "<bdi>%s</bdi> <span class=\"note\">(%s)</span></span>",
                  factor->level_names[level], ht_counted(counts[level], "trial").text);
    }
    ht_markup(page, "</p>\n");
    g_autofree char *suffix = is_first ? NULL : g_strconcat(" by ", factor->name, NULL);
    append_figures(page, &charts, suffix);
}

/* In the colours of the rest of the page. `among` is the label's place among the factors, or -1. */
static void append_conditions(GString *page, const trial_set *trials, int among) {
    const ht_overview *overview = trials->overview;
    g_autofree ht_pen *pens = g_new(ht_pen, overview->condition_count);
    g_autofree const char **names = g_new(const char *, overview->condition_count);
    for (size_t i = 0; i < overview->condition_count; i++) {
        pens[i] = overview->conditions[i].pen;
        names[i] = overview->conditions[i].name;
    }
    ht_crossing crossing = trials->crossing;
    crossing.factor_count = among < 0 ? 1 : crossing.factor_count;
    g_autofree ht_factor *factors = g_new(ht_factor, crossing.factor_count);
    for (int i = 0; among >= 0 && i < crossing.factor_count; i++)
        factors[i] = crossing.factors[i];
    factors[MAX(among, 0)] =
        (ht_factor){overview->conditions[0].is_rest ? NULL : overview->input->label_name,
                    (int)overview->condition_count, names, trials->conditions};
    crossing.factors = factors;
    append_factor(page, trials, &crossing, MAX(among, 0), pens, true);
}

void ht_section_movements(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    g_autofree const ht_movement_summary **movements =
        g_new(const ht_movement_summary *, overview->used);
    g_autofree int *participants = g_new(int, overview->used);
    g_autofree int *conditions = g_new(int, overview->used);
    trial_set trials = {overview, {0}, movements, participants, conditions, .in_depth = true};
    gather_trials(&trials);
    const ht_crossing *crossing = &trials.crossing;
    const char *label = overview->input->label_name;
    int among = crossing->factor_count - 1;
    while (among >= 0 && g_strcmp0(crossing->factors[among].name, label) != 0)
        among--;
    bool has_conditions = label || crossing->factor_count == 0;
    if (has_conditions)
        append_conditions(page, &trials, among);
    for (int i = 0; i < crossing->factor_count; i++) {
        if (i == among)
            continue;
        const ht_factor *factor = &crossing->factors[i];
        g_autofree ht_pen *pens = g_new(ht_pen, factor->level_count);
        bool ordered = ht_all_numbers(factor->level_names, factor->level_count);
        for (int level = 0; level < factor->level_count; level++)
            pens[level] = ht_pen_of_group(level, factor->level_count, ordered);
        append_factor(page, &trials, crossing, i, pens, !has_conditions && i == 0);
    }
}
