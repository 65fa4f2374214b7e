#include "report/fitts.h"

#include "report/charts.h"
#include "report/table.h"
#include "report/wording.h"

/* Across stands the index, or for the 3D form, which has no one index, the time that it gives. */
static void fill_points(const ht_fitts_group *group, ht_fitts_form form, float *numbers,
                        ht_line *dots, ht_line *line) {
    size_t count = group->conditions->len, least = 0, most = 0;
    const ht_fitts_mean *means = (const ht_fitts_mean *)group->conditions->data;
    float *x = numbers, *y = x + count, *ends = y + count;
    for (size_t i = 0; i < count; i++) {
        x[i] = (float)(form == HT_FORM_SPATIAL ? 1000 * ht_fitts_predict(group, form, &means[i])
                                               : means[i].difficulty[form]);
        y[i] = (float)(1000 * means[i].seconds);
        least = x[i] < x[least] ? i : least;
        most = x[i] > x[most] ? i : most;
    }
    ends[0] = x[least], ends[1] = x[most];
    ends[2] = (float)(1000 * ht_fitts_predict(group, form, &means[least]));
    ends[3] = (float)(1000 * ht_fitts_predict(group, form, &means[most]));
    *dots = (ht_line){x, y, count, line->pen, NULL};
    line->x = ends, line->y = ends + 2, line->count = 2;
}

static void append_chart(GString *page, const ht_fitts_report *report, ht_fitts_form form) {
    const ht_fitts *fitts = report->fitts;
    size_t groups = fitts->group_names->len, count = 0;
    g_autoptr(GPtrArray) numbers = g_ptr_array_new_with_free_func(g_free);
    g_autofree ht_line *lines = g_new(ht_line, 2 * groups);
    for (size_t i = 0; i < groups; i++) {
        const ht_fitts_group *group = &fitts->groups[i];
        if (!group->fits[form].is_fitted)
            continue;
        float *own = g_new(float, 2 * (size_t)group->conditions->len + 4);
        g_ptr_array_add(numbers, own);
        lines[count] = (ht_line){.pen = ht_pen_of_group(i, groups, false),
                                 .name = report->by ? fitts->group_names->pdata[i] : "fitted line"};
        fill_points(group, form, own, &lines[groups + count], &lines[count]);
        count++;
    }
    ht_line_chart chart = {HT_FORM_NAMES[form].title,
                           form == HT_FORM_SPATIAL ? "time by the 3D form (ms)"
                                                   : HT_FORM_NAMES[form].formula,
                           "movement time (ms)",
                           lines,
                           count,
                           .y_from_zero = true,
                           .dots = lines + groups,
                           .dots_count = count};
    if (count)
        ht_html_line_figure(page, &chart, "");
}

static void section_lines(GString *page, const void *subject) {
    ht_markup(page, "<p class=\"note\">Each dot is one condition: the mean of the participants' "
                    "means. A is the distance and W the width.</p>\n<div class=\"grid\">");
    for (int form = 0; form < HT_FORMS; form++)
        append_chart(page, subject, form);
    ht_markup(page, "</div>\n");
}

static void append_estimate(GString *page, double value, ht_bounds bounds, double scale,
                            int decimals) {
    ht_markup(page, "<td class=\"number\">%s", ht_fixed(scale * value, decimals).text);
    if (!isnan(bounds.low))
        ht_markup(page, "<small>%s to %s</small>", ht_fixed(scale * bounds.low, decimals).text,
                  ht_fixed(scale * bounds.high, decimals).text);
    ht_markup(page, "</td>");
}

static void append_terms(GString *page, const ht_fitts_fit *fit, int first, int end, int decimals) {
    for (int term = first; term < end; term++)
        append_estimate(page, fit->line.coefficients[term], ht_fitts_bounds(fit, term), 1000,
                        decimals);
}

static void append_forms(GString *page, const ht_fitts_group *group) {
    ht_html_table_open(page, "",
                       "<th>Form</th>" HT_NUMBER_HEADING("a (ms)") HT_NUMBER_HEADING("b (ms)")
                           HT_NUMBER_HEADING("R²") HT_NUMBER_HEADING("Adjusted")
                               HT_NUMBER_HEADING("AIC above best")
                                   HT_NUMBER_HEADING("Held-out error (ms)"));
    for (int form = 0; form < HT_FORMS; form++) {
        const ht_fitts_fit *fit = &group->fits[form];
        if (!fit->is_fitted)
            continue;
        ht_markup(page, "<tr><th scope=\"row\">%s</th>", HT_FORM_NAMES[form].title);
        append_terms(page, fit, 0, 2, 1);
        ht_html_number_cell(page, ht_fixed(fit->line.r_squared, 3).text);
        ht_html_number_cell(page, ht_fixed(fit->line.adjusted_r_squared, 3).text);
        ht_html_number_cell(page,
                            ht_fixed(fit->line.aic - group->fits[group->best].line.aic, 1).text);
        ht_html_number_cell(page, ht_fixed(1000 * fit->held_out_error, 1).text);
        ht_markup(page, "</tr>\n");
    }
    ht_markup(page, "<tr><th scope=\"row\">The mean time alone</th><td colspan=\"5\"></td>");
    ht_html_number_cell(page, ht_fixed(1000 * group->baseline_error, 1).text);
    ht_markup(page, "</tr>\n");
    ht_html_table_close(page);
    if (!group->fits[HT_FORM_SPATIAL].is_fitted)
        return;
    ht_html_table_open(page, "",
                       "<th>Direction</th>" HT_NUMBER_HEADING("Inclination (ms a degree)")
                           HT_NUMBER_HEADING("Sine of azimuth (ms)")
                               HT_NUMBER_HEADING("Cosine of azimuth (ms)"));
    ht_markup(page, "<tr><th scope=\"row\">3D</th>");
    append_terms(page, &group->fits[HT_FORM_SPATIAL], 2, HT_MAX_TERMS, 2);
    ht_markup(page, "</tr>\n");
    ht_html_table_close(page);
}

static void append_heading(GString *page, const ht_fitts_report *report, guint group) {
    if (report->by)
        ht_markup(page, "<h3><bdi>%s</bdi>: <bdi>%s</bdi></h3>", report->by,
                  (const char *)report->fitts->group_names->pdata[group]);
}

static void section_forms(GString *page, const void *subject) {
    const ht_fitts_report *report = subject;
    ht_markup(page,
              "<p class=\"note\">Time is a + b × the index, with 95%% intervals. R² is that of the "
              "conditions' means, and far higher than for single trials. An AIC less than 2 above "
              "the best is as good. The held-out error is the root mean square over the means of a "
              "participant who took no part in the fit.</p>\n");
    for (guint i = 0; i < report->fitts->group_names->len; i++)
        if (report->fitts->groups[i].fits[HT_FORM_SHANNON].is_fitted) {
            append_heading(page, report, i);
            append_forms(page, &report->fitts->groups[i]);
        }
}

static void append_people(GString *page, const ht_fitts *fitts, const ht_fitts_group *group) {
    ht_html_table_open(page, "",
                       "<th>Participant</th>" HT_NUMBER_HEADING("Trials")
                           HT_NUMBER_HEADING("Throughput (bits/s)") HT_NUMBER_HEADING("a (ms)")
                               HT_NUMBER_HEADING("b (ms a bit)"));
    ht_markup(page, "<tr><th scope=\"row\"><b>All</b></th><td class=\"number\">%zu</td>",
              group->trials);
    append_estimate(page, group->throughput, group->throughput_bounds, 1, 2);
    ht_markup(page, "<td colspan=\"2\"></td></tr>\n");
    for (guint i = 0; group->people->len > 1 && i < group->people->len; i++) {
        const ht_fitts_person *person = &g_array_index(group->people, ht_fitts_person, i);
        ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi></th><td class=\"number\">%zu</td>",
                  (const char *)fitts->participants->pdata[person->participant], person->trials);
        ht_html_number_cell(page, ht_fixed(person->throughput, 2).text);
        ht_html_number_cell(page, ht_fixed(1000 * person->intercept, 1).text);
        ht_html_number_cell(page, ht_fixed(1000 * person->slope, 1).text);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
}

static void section_people(GString *page, const void *subject) {
    const ht_fitts_report *report = subject;
    ht_markup(page,
              "<p class=\"note\">Each one's own line is in Shannon's form. throughput.csv has "
              "the effective width and distance at every target.</p>\n");
    for (guint i = 0; i < report->fitts->group_names->len; i++) {
        append_heading(page, report, i);
        append_people(page, report->fitts, &report->fitts->groups[i]);
    }
}

static void section_method(GString *page, const void *subject) {
    const ht_fitts_report *report = subject;
    ht_page_methods(page, ht_fitts_methods(report), "", report->settings);
}

GString *ht_fitts_page(const ht_fitts_report *report) {
    const ht_fitts *fitts = report->fitts;
    size_t trials = 0;
    bool is_fitted = false, holds = false;
    for (guint i = 0; i < fitts->group_names->len; i++) {
        trials += fitts->groups[i].trials;
        is_fitted |= fitts->groups[i].fits[HT_FORM_SHANNON].is_fitted;
        holds |= ht_fitts_holds(&fitts->groups[i]);
    }
    g_autoptr(GString) summary = g_string_new(NULL);
    ht_markup(summary, "Fitts's law · %s · %s", ht_counted(trials, "trial").text,
              ht_counted(fitts->participants->len, "participant").text);
    g_autoptr(GArray) answer = ht_fitts_answer(report);
    const ht_page_section sections[] = {
        {"lines", "Fitted lines", section_lines, is_fitted},
        {"forms", "The forms compared", section_forms, is_fitted},
        {"participants", "Throughput and participants", section_people, true},
        {"method", "Method", section_method, true},
    };
    GString *page = ht_page_begin(report->title, report->simulated, summary->str, answer, holds);
    return ht_page_end(page, sections, G_N_ELEMENTS(sections), report);
}
