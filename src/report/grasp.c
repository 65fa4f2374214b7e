#include "report/charts.h"
#include "report/grasp_sections.h"
#include "report/trials.h"

enum {
    MOST_IN_LEGEND = 24
};

static void append_map(GString *page, const ht_reach_map *map, const ht_reach_levels *levels) {
    size_t count = map->places->rows, group_count = levels->names->len;
    g_autofree int *groups = g_new(int, count);
    g_autofree ht_pen *pens = g_new(ht_pen, group_count);
    for (size_t i = 0; i < count; i++)
        groups[i] = levels->of_reach[map->reaches[i]];
    for (size_t group = 0; group < group_count; group++)
        pens[group] = ht_pen_of_group(group, group_count, false);
    g_autofree char *column = ht_quoted(levels->column);
    g_autofree char *title = g_strconcat("t-SNE by ", column, NULL);
    ht_scatter_chart chart = {title, "t-SNE 1", "t-SNE 2",   map->places->values, groups,
                              count, pens,      group_count, .same_scale = true};
    ht_markup(page, "<figure><h3>%s</h3>", title);
    g_autoptr(GString) legend = g_string_new(NULL);
    if (group_count <= MOST_IN_LEGEND)
        ht_html_mark_legend(legend, levels->column, &chart,
                            (const char *const *)levels->names->pdata);
    ht_html_scatter_end(page, &chart, legend->str,
                        group_count > HT_DISTINCT_MARKS ? "There are so many that marks repeat."
                                                        : "");
}

static void section_map(GString *page, const void *subject) {
    const ht_grasp_assessment *assessment = ((const ht_grasp_report *)subject)->assessment;
    ht_markup(page,
              "<p class=\"note\">Each mark is one of %s, placed by its features at the end of the "
              "reach. If the marks cluster by participant, each has a way of their own, and new "
              "users will be hard to predict. The sizes of clusters and the gaps between them mean "
              "little, and these pictures are no test.</p>\n<div class=\"grid\">",
              ht_counted(assessment->map.places->rows, "trial").text);
    append_map(page, &assessment->map, &assessment->users);
    if (assessment->tasks.names)
        append_map(page, &assessment->map, &assessment->tasks);
    ht_markup(page, "</div>\n");
}

static void section_trials(GString *page, const void *subject) {
    const ht_grasp_report *report = subject;
    size_t used = report->assessment->runs[0].scores[0].all.trials;
    ht_markup(page, "<p>%zu of %s used; %zu left out.</p>\n", used,
              ht_counted(report->trial_count, "trial").text, report->trial_count - used);
    ht_html_left_out(page, report->trials, report->trial_count, false);
}

static void section_method(GString *page, const void *subject) {
    const ht_grasp_report *report = subject;
    ht_page_methods(page, ht_grasp_methods(report), "", report->settings);
}

GString *ht_grasp_page(const ht_grasp_report *report) {
    const ht_grasp_assessment *assessment = report->assessment;
    const ht_grasp_score *score = assessment->runs[0].scores;
    const ht_grasp_target *target = ht_first_examples(report)->target;
    g_autoptr(GString) summary = g_string_new(NULL);
    ht_markup(summary, "Grasp prediction · %s · %s · target <code><bdi>%s</bdi></code>",
              ht_counted(score->all.trials, "trial").text,
              ht_counted(assessment->users.names->len, "participant").text, target->name);
    g_autoptr(GArray) answer = ht_grasp_answer(report);
    const ht_page_section sections[] = {
        {"scores", "Scores", ht_grasp_section_scores, true},
        {"curves", "As the grasp comes nearer", ht_grasp_section_curves, true},
        {"paths", "Example paths", ht_grasp_section_paths, target->kind == HT_TARGET_POSITION},
        {"postures", "Example postures", ht_grasp_section_postures,
         target->kind == HT_TARGET_POSTURE},
        {"confusion", "Confusion matrices", ht_grasp_section_confusion,
         target->kind == HT_TARGET_LABELS},
        {"adaptation", "Adapting to a new user", ht_grasp_section_adaptation,
         assessment->adaptation || assessment->not_adapted.kind},
        {"scatter", "Scatter plots", section_map, assessment->map.places != NULL},
        {"trials", "Trials", section_trials, true},
        {"method", "Method", section_method, true},
    };
    GString *page =
        ht_page_begin(report->title, report->simulated, summary->str, answer, score->gain.low > 0);
    return ht_page_end(page, sections, G_N_ELEMENTS(sections), report);
}
