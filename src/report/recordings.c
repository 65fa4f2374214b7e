/* How each long recording was cut, so that a missed reach or a wrong home can be seen. */
#include "plot/lines.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    CHARTS = 6,
    UNFOLDED = 20
};

static void append_name(GString *page, const ht_recording_summary *recording) {
    ht_markup(page, "<bdi>%s</bdi> / <bdi>%s</bdi>", recording->participant, recording->name);
}

static void append_row(GString *page, const ht_recording_summary *recording) {
    ht_markup(page, "<tr><th scope=\"row\">");
    append_name(page, recording);
    ht_markup(page, "</th>");
    ht_html_number_cell(page, ht_fixed(recording->seconds, 1).text);
    for (int direction = 0; direction < HT_DIRECTIONS; direction++)
        ht_html_number_cell(page, ht_fixed((double)recording->found[direction], 0).text);
    ht_html_number_cell(page, ht_fixed((double)recording->smaller, 0).text);
    g_autofree char *home = ht_recording_home(recording, ", ");
    ht_markup(page, "<td class=\"number\">%s", home);
    ht_markup(page, "</td></tr>\n");
}

static void append_table(GString *page, const ht_report_input *input) {
    static const char headings[] =
        "<th>Recording</th><th class=\"number\">Length (s)</th><th class=\"number\">Out</th>"
        "<th class=\"number\">Back</th><th class=\"number\">Onward</th>"
        "<th class=\"number\">Too small</th><th class=\"number\">Home (x, y)</th>";
    ht_long_table table = {"plain", headings, "recordings", input->recording_count, UNFOLDED};
    for (size_t i = 0; ht_html_next_row(page, &table, i); i++)
        append_row(page, input->recordings[i]);
}

static void append_chart(GString *page, const ht_overview *overview,
                         const ht_recording_summary *recording) {
    const ht_line lines[] = {
        {recording->time_seconds,
         recording->distance,
         recording->points,
         {"#1c2530", "none"},
         NULL},
        {recording->time_seconds, recording->measured, recording->points,
         ht_pen_of_group(0, 1, false), "measured"},
    };
    g_autofree char *y_title = g_strdup_printf(
        "From %s (%s)", isnan(recording->home[0]) ? "the start" : "home", overview->length_unit);
    ht_markup(page, "<figure><h3>");
    append_name(page, recording);
    ht_markup(page, "</h3>");
    ht_plot_lines(page, &(ht_line_chart){"Distance over time", "Time (s)", y_title, lines,
                                         G_N_ELEMENTS(lines), .y_from_zero = true});
    ht_markup(page, "</figure>\n");
}

void ht_section_recordings(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_report_input *input = overview->input;
    append_table(page, input);
    ht_markup(page, "<div class=\"grid\">");
    for (size_t i = 0; i < MIN(input->recording_count, CHARTS); i++)
        append_chart(page, overview, input->recordings[i]);
    ht_markup(page,
              "</div><p class=\"note\">Up to %d s of %s. The movements that were measured are in "
              "colour: check that they are the reaches you mean.</p>\n",
              HT_TRACE_SECONDS,
              input->recording_count > CHARTS ? "the first recordings" : "each recording");
}
