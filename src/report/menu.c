#include "report/menu.h"

#include "report/charts.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    MOST_POINTS = 3000
};

static void append_run(GString *page, const ht_menu_assessment *assessment, const ht_menu_run *run,
                       size_t output) {
    const ht_menu_score *score = &run->scores[output];
    const ht_menu_run *reference = run->without ? assessment->chosen : assessment->runs;
    ht_markup(page, "<tr><th scope=\"row\">%s", run->without ? run->without : run->model);
    if (run != reference && !score->is_shown)
        ht_markup(page, "<small class=\"caution\">not shown to %s</small>",
                  run->without ? "matter" : "beat the mean");
    ht_markup(page, "</th>");
    ht_html_number_cell(page, ht_fixed(score->r2, 3).text);
    ht_pen pen = ht_pen_of_group(0, 1, false);
    ht_html_bar_cell(page, &(ht_bar){0, 1, score->r2, NAN, NAN,
                                     run->without ? reference->scores[output].r2 : NAN,
                                     .colour = pen.colour});
    if (run == reference)
        ht_html_number_cell(page, "–");
    else
        ht_html_interval_cell(page, score->gain, score->gain_bounds, 3);
    ht_markup(page, "<td class=\"number\">%s %s</td></tr>\n", ht_significant(score->mae, 3).text,
              ht_menu_measure_units[assessment->log->outputs.kinds[output]]);
}

static void append_runs(GString *page, const ht_menu_assessment *assessment, size_t first,
                        size_t end, const char *headings) {
    const ht_menu_outputs *outputs = &assessment->log->outputs;
    for (size_t output = 0; output < outputs->count; output++) {
        ht_markup(page, "<h3>%s</h3>", ht_menu_measure_titles[outputs->kinds[output]]);
        ht_html_table_open(page, "", headings);
        for (size_t i = first; i < end; i++)
            append_run(page, assessment, &assessment->runs[i], output);
        ht_html_table_close(page);
    }
}

static void section_scores(GString *page, const void *subject) {
    ht_markup(page, "<p class=\"note\">Each task is predicted by a model that saw nothing of its "
                    "user. The menus are the same as in training. R² is 1 for a perfect prediction "
                    "and about 0 for the mean. Intervals are 95%%, over users.</p>\n");
    append_runs(page, ((const ht_menu_report *)subject)->assessment, 0, HT_MENU_FIRST_ABLATION,
                "<th>Model</th>" HT_NUMBER_HEADING("R²") "<th></th>" HT_NUMBER_HEADING(
                    "Gain over the mean") HT_NUMBER_HEADING("Mean error"));
}

static void section_ablation(GString *page, const void *subject) {
    const ht_menu_assessment *assessment = ((const ht_menu_report *)subject)->assessment;
    ht_markup(page,
              "<p class=\"note\">The %s model, fitted again without a group of inputs. The mark is "
              "its R² with all. Groups can stand in for each other: in a small menu, where an item "
              "stands tells which word it is.</p>\n",
              assessment->chosen->model);
    append_runs(page, assessment, HT_MENU_FIRST_ABLATION, HT_MENU_RUNS,
                "<th>Without</th>" HT_NUMBER_HEADING("R²") "<th></th>" HT_NUMBER_HEADING("R² lost")
                    HT_NUMBER_HEADING("Mean error"));
}

static void append_scatter(GString *page, const ht_menu_assessment *assessment, size_t output) {
    const ht_menu_log *log = assessment->log;
    size_t stride = (log->count + MOST_POINTS - 1) / MOST_POINTS, count = 0;
    g_autofree double *points = g_new(double, 2 * MOST_POINTS);
    g_autofree int *groups = g_new0(int, MOST_POINTS);
    for (size_t i = 0; i < log->count; i += stride)
        if (!log->left_out[i]) {
            points[2 * count] = HT_AT(assessment->chosen->predicted, i, output);
            points[2 * count++ + 1] = HT_AT(log->measures, i, output);
        }
    int kind = log->outputs.kinds[output];
    g_autofree char *across = g_strdup_printf("Predicted (%s)", ht_menu_measure_units[kind]);
    g_autofree char *up = g_strdup_printf("Measured (%s)", ht_menu_measure_units[kind]);
    g_autofree char *caption =
        g_strdup_printf("%zu held-out tasks, by the %s model.", count, assessment->chosen->model);
    ht_pen pen = ht_pen_of_group(0, 1, false);
    ht_markup(page, "<figure><h3>%s</h3>", ht_menu_measure_titles[kind]);
    ht_html_scatter_end(page,
                        &(ht_scatter_chart){ht_menu_measure_titles[kind], across, up, points,
                                            groups, count, &pen, 1, .same_scale = true},
                        "", caption);
}

static void section_predictions(GString *page, const void *subject) {
    const ht_menu_assessment *assessment = ((const ht_menu_report *)subject)->assessment;
    ht_markup(page, "<div class=\"grid\">");
    for (size_t output = 0; output < assessment->log->outputs.count; output++)
        append_scatter(page, assessment, output);
    ht_markup(page, "</div>\n");
}

static void section_correlations(GString *page, const void *subject) {
    const ht_menu_assessment *assessment = ((const ht_menu_report *)subject)->assessment;
    ht_markup(page,
              "<p class=\"note\">Pearson's r, with its 95%% interval. Each user counts once, "
              "with their mean over the tasks; q is p adjusted for the number of pairs.</p>\n");
    ht_html_table_open(page, "",
                       "<th>Between</th>" HT_NUMBER_HEADING("r") "<th></th>" HT_NUMBER_HEADING(
                           "Users") HT_NUMBER_HEADING("p") HT_NUMBER_HEADING("q"));
    ht_pen pen = ht_pen_of_group(0, 1, false);
    for (guint i = 0; i < assessment->correlations->len; i++) {
        const ht_menu_correlation *pair =
            &g_array_index(assessment->correlations, ht_menu_correlation, i);
        ht_correlation found = pair->pearson;
        ht_markup(page, "<tr><th scope=\"row\">%s<small>and %s</small></th>",
                  ht_menu_trait_name(assessment->log, pair->first),
                  ht_menu_trait_name(assessment->log, pair->second));
        ht_html_interval_cell(page, found.r, found.bounds, 3);
        ht_html_bar_cell(page, &(ht_bar){-1, 1, found.r, found.bounds.low, found.bounds.high, 0,
                                         true, pen.colour});
        ht_html_number_cell(page, ht_fixed((double)found.count, 0).text);
        ht_html_number_cell(page, isnan(found.r) ? "–" : ht_p_value(found.p_value).text);
        ht_html_number_cell(page, isnan(found.r) ? "–" : ht_p_value(pair->q_value).text);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
}

static void section_method(GString *page, const void *subject) {
    const ht_menu_report *report = subject;
    ht_page_methods(page, ht_menu_methods(report), "", report->settings);
}

GString *ht_menu_page(const ht_menu_report *report) {
    static const ht_page_section sections[] = {
        {"scores", "Scores", section_scores, true},
        {"ablation", "Ablation", section_ablation, true},
        {"predictions", "Predictions", section_predictions, true},
        {"correlations", "Correlations", section_correlations, true},
        {"method", "Method", section_method, true},
    };
    const ht_menu_assessment *assessment = report->assessment;
    g_autoptr(GArray) answer = ht_menu_answer(report);
    g_autofree char *summary = g_strdup_printf(
        "%zu tasks by %zu participants in %s", assessment->log->scored_count,
        assessment->user_count, ht_counted(assessment->log->menus->len, "menu").text);
    GString *page = ht_page_begin(report->title, report->simulated, summary, answer,
                                  assessment->chosen->scores[0].is_shown);
    return ht_page_end(page, sections, G_N_ELEMENTS(sections), report);
}
