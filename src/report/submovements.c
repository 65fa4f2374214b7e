/* How many corrections each condition has, and a few speed profiles with their pieces. */
#include "core/order.h"
#include "plot/lines.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    COUNT_COLUMNS = 4, /* the last is "or more" */
    EXAMPLES = 4,
    FINE_POINTS = 2 * HT_CURVE_POINTS - 1,
};

static const ht_pen MEASURED_PEN = {"#1c2530", "1 4"}, SUM_PEN = {"#55606e", "none"};
static const ht_pen ROLE_PENS[HT_ROLES] = {
    {"#009e73", "none"}, {"#0072b2", "none"}, {"#cc79a7", "none"}, {"#d55e00", "none"}};

static const ht_submovements *used_pieces(const ht_report_trial *trial) {
    return ht_used_movement(trial) ? trial->submovements : NULL;
}

size_t ht_decomposed_count(const ht_report_input *input) {
    size_t count = 0;
    for (size_t i = 0; i < input->trial_count; i++)
        count += used_pieces(&input->trials[i]) != NULL;
    return count;
}

static void append_condition(GString *page, const ht_overview *overview, size_t condition) {
    const ht_report_input *input = overview->input;
    g_autofree double *distances = g_new(double, input->trial_count);
    size_t trials = 0, corrected = 0, corrections = 0, with[COUNT_COLUMNS] = {0};
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_submovements *found = used_pieces(&input->trials[i]);
        if (!found || overview->condition_of[i] != condition)
            continue;
        trials++;
        corrections += found->corrective_count;
        with[MIN(found->corrective_count, COUNT_COLUMNS - 1)]++;
        if (found->corrective_count)
            distances[corrected++] = found->primary_distance_to_end;
    }
    if (!trials)
        return;
    ht_html_condition_row(page, &overview->conditions[condition]);
    for (int i = 0; i < COUNT_COLUMNS; i++)
        ht_html_share_cell(page, with[i], trials);
    ht_html_number_cell(page, ht_fixed((double)corrections / (double)trials, 2).text);
    ht_html_spread_cell(page, distances, corrected);
    ht_markup(page, "</tr>\n");
}

static void append_counts(GString *page, const ht_overview *overview) {
    g_autofree char *headings = g_strdup_printf(
        "<th>Condition</th><th class=\"number\">Trials with no correction</th>"
        "<th class=\"number\">With 1</th><th class=\"number\">With 2</th>"
        "<th class=\"number\">With more</th><th class=\"number\">Mean number</th>"
        "<th class=\"number\">Distance left at the first (%s)<small>median and range</small></th>",
        overview->length_unit);
    ht_html_table_open(page, "plain", headings);
    for (size_t i = 0; i < overview->condition_count; i++)
        append_condition(page, overview, i);
    ht_html_table_close(page);
}

typedef struct {
    float seconds[FINE_POINTS], speed[FINE_POINTS];
} profile;

static ht_line draw_pieces(const ht_submovements *found, const ht_piece *pieces, int count,
                           profile *drawn) {
    double from =
        count > 1 ? found->first_seconds : fmax(ht_piece_start(pieces), found->first_seconds);
    double to = count > 1 ? found->last_seconds : fmin(ht_piece_end(pieces), found->last_seconds);
    for (int i = 0; i < FINE_POINTS; i++) {
        double seconds = from + (to - from) * i / (FINE_POINTS - 1);
        drawn->seconds[i] = (float)(seconds - found->first_seconds);
        drawn->speed[i] = (float)ht_pieces_speed(pieces, count, seconds);
    }
    return (ht_line){drawn->seconds, drawn->speed, FINE_POINTS, SUM_PEN, NULL};
}

static void append_profile(GString *page, const ht_overview *overview,
                           const ht_report_trial *trial) {
    const ht_submovements *found = trial->submovements;
    ht_piece pieces[HT_MOST_SUBMOVEMENTS];
    profile profiles[HT_MOST_SUBMOVEMENTS + 1];
    ht_line lines[HT_MOST_SUBMOVEMENTS + 2];
    int count = 0;
    for (; count < found->count; count++) {
        pieces[count] = found->each[count].piece;
        lines[count] = draw_pieces(found, &pieces[count], 1, &profiles[count]);
        lines[count].pen = ROLE_PENS[found->each[count].role];
        lines[count].name = HT_ROLE_NAMES[found->each[count].role];
    }
    lines[count] = draw_pieces(found, pieces, count, &profiles[count]);
    float seconds[HT_CURVE_POINTS];
    for (int i = 0; i < HT_CURVE_POINTS; i++)
        seconds[i] =
            (float)((found->last_seconds - found->first_seconds) * i / (HT_CURVE_POINTS - 1));
    lines[count + 1] =
        (ht_line){seconds, trial->movement->speed, HT_CURVE_POINTS, MEASURED_PEN, "measured"};
    g_autofree char *y_title = g_strdup_printf("speed (%s/s)", overview->length_unit);
    ht_plot_lines(page, &(ht_line_chart){"A speed profile and its pieces", "time from onset (s)",
                                         y_title, lines, count + 2, .y_from_zero = true});
}

static double corrective_seconds(const ht_report_trial *trial) {
    const ht_submovements *found = trial->submovements;
    return found->corrective_count ? found->last_seconds - found->primary_end_seconds : 0;
}

static void append_example(GString *page, const ht_overview *overview,
                           const ht_report_trial *trial) {
    const ht_submovements *found = trial->submovements;
    ht_markup(page, "<figure><h3>");
    if (trial->participant)
        ht_markup(page, "<bdi>%s</bdi> / ", trial->participant);
    ht_markup(page, "<bdi>%s</bdi>", trial->trial ? trial->trial : "The trial");
    if (trial->condition)
        ht_markup(page, " (<bdi>%s</bdi>)", trial->condition);
    ht_markup(page, "</h3>");
    append_profile(page, overview, trial);
    ht_markup(page, "<figcaption>%s; %s", ht_counted(found->count, "piece").text,
              ht_counted(found->corrective_count, "correction").text);
    if (found->corrective_count)
        ht_markup(page, ", in the last %s s", ht_fixed(corrective_seconds(trial), 2).text);
    ht_markup(page, ".</figcaption></figure>\n");
}

static int compare_corrections(const void *first, const void *second) {
    double a = corrective_seconds(*(const ht_report_trial *const *)first);
    double b = corrective_seconds(*(const ht_report_trial *const *)second);
    return ht_compare_doubles(&a, &b);
}

static void append_key(GString *page, const ht_pen *pen, const char *name) {
    ht_markup(page, "<span>");
    ht_plot_swatch(page, pen);
    ht_markup(page, "%s</span>", name);
}

/* The trial nearest to `rank` of those whose condition has been shown least; it is taken out. */
static const ht_report_trial *take_example(GPtrArray *trials, const ht_overview *overview,
                                           size_t rank, size_t *shown) {
    size_t best = 0, least = SIZE_MAX;
    for (size_t i = 0; i < trials->len; i++) {
        const ht_report_trial *trial = trials->pdata[i];
        if (!trial)
            continue;
        size_t cost = shown[overview->condition_of[trial - overview->input->trials]] * trials->len +
                      MAX(i, rank) - MIN(i, rank);
        best = cost < least ? i : best;
        least = MIN(cost, least);
    }
    const ht_report_trial *taken = g_steal_pointer(&trials->pdata[best]);
    shown[overview->condition_of[taken - overview->input->trials]]++;
    return taken;
}

static void append_examples(GString *page, const ht_overview *overview) {
    static const int percentiles[EXAMPLES] = {15, 45, 75, 95};
    g_autoptr(GPtrArray) trials = g_ptr_array_new();
    for (size_t i = 0; i < overview->input->trial_count; i++)
        if (used_pieces(&overview->input->trials[i]))
            g_ptr_array_add(trials, (void *)&overview->input->trials[i]);
    g_ptr_array_sort(trials, compare_corrections);
    ht_markup(page,
              "<p class=\"note\">Examples by participant / trial, from a short corrective phase to "
              "a long one. "
              "The pieces are fitted before smoothing, so they may peak above the smoothed speed. "
              "The faint line is their sum.</p>\n<p class=\"legend\">");
    append_key(page, &MEASURED_PEN, "smoothed speed");
    for (int role = 0; role < HT_ROLES; role++)
        append_key(page, &ROLE_PENS[role], HT_ROLE_NAMES[role]);
    ht_markup(page, "</p>\n<div class=\"grid\">");
    g_autofree size_t *shown = g_new0(size_t, overview->condition_count);
    g_autoptr(GPtrArray) examples = g_ptr_array_new();
    for (guint i = 0; i < MIN(trials->len, EXAMPLES); i++) {
        guint rank = trials->len > 2 * EXAMPLES ? percentiles[i] * trials->len / 100
                                                : i * MAX(trials->len, EXAMPLES) / EXAMPLES;
        g_ptr_array_add(examples, (void *)take_example(trials, overview, rank, shown));
    }
    g_ptr_array_sort(examples, compare_corrections);
    for (guint i = 0; i < examples->len; i++)
        append_example(page, overview, examples->pdata[i]);
    ht_markup(page, "</div>\n");
}

void ht_section_submovements(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    ht_markup(page,
              "<p class=\"note\">Each movement is split into overlapping minimum-jerk pieces, as "
              "many as stand out from its noise. The longest is the primary one, and a later one "
              "that takes the lead from it is a correction. <code>submovements.csv</code> lists "
              "them all.</p>\n");
    size_t missing = overview->movement_count - ht_decomposed_count(overview->input);
    if (missing)
        ht_markup(page,
                  "<p class=\"warning\">Not counted here: %s with too few samples, more than "
                  "%d pieces, or over 15 s of movement.</p>\n",
                  ht_counted(missing, "trial").text, HT_MOST_SUBMOVEMENTS);
    append_counts(page, overview);
    append_examples(page, overview);
}
