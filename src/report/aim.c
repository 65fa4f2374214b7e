#include "report/aim.h"

#include "report/c45.h"
#include "report/charts.h"
#include "report/table.h"
#include "report/trials.h"
#include "report/wording.h"

static void add_score(GString *page, const ht_aim_assessment *assessment, size_t set) {
    const ht_aim_score *score = &assessment->scores[set];
    g_autofree char *title = ht_cues_title(score->cues);
    ht_c45_size size = ht_c45_measure(score->tree);
    ht_markup(
        page,
        "<tr><th>%s<small>%s</small></th><td class=\"number\">%d</td><td class=\"number\">%d</td>",
        title,
        set == 0                      ? "the main tree"
        : score->cues == HT_CUE_SCORE ? "the reference"
                                      : "",
        size.nodes, size.depth);
    ht_html_number_cell(page, ht_percent(score->accuracy).text);
    double chance = assessment->baselines[HT_AIM_CHANCE];
    ht_bounds lead = score->gains[HT_AIM_CHANCE].by_user;
    ht_html_bar_cell(page,
                     &(ht_bar){0, 1, score->accuracy, chance + lead.low, chance + lead.high, chance,
                               .colour = ht_aim_beats_baselines(score) ? "#0072b2" : "#9aa5b1"});
    for (int baseline = 0; baseline < HT_AIM_BASELINES; baseline++)
        ht_markup(page, "<td class=\"number\">%s<small>%s</small></td>",
                  ht_points_between(score->gains[baseline].by_user).text,
                  ht_points_between(score->gains[baseline].by_trial).text);
    ht_markup(page, "</tr>\n");
}

static void section_scores(GString *page, const void *subject) {
    const ht_aim_assessment *assessment = ((const ht_aim_report *)subject)->assessment;
    ht_markup(page,
              "<p class=\"note\">Alignment is how squarely the head faces a target, and distance "
              "how far the hand is from it. The leads are 95%% intervals, in points, over chance "
              "(%s, the mark on each bar) and over the place most often chosen (%s). The upper one "
              "allows for differences between participants; the lower, as in the paper, takes all "
              "trials as independent. Nodes and depth are those of the tree of all trials.</p>\n",
              ht_percent(assessment->baselines[HT_AIM_CHANCE]).text,
              ht_percent(assessment->baselines[HT_AIM_FREQUENCY]).text);
    ht_html_table_open(page, "plain cues",
                       "<th>Cues</th><th class=\"number\">Nodes</th><th class=\"number\">Depth</th>"
                       "<th class=\"number\">Accuracy</th><th></th><th class=\"number\">Lead over "
                       "chance</th><th class=\"number\">Lead over frequency</th>");
    for (size_t set = 0; set < assessment->set_count; set++)
        add_score(page, assessment, set);
    ht_html_table_close(page);
}

static void section_time(GString *page, const void *subject) {
    const ht_aim_assessment *assessment = ((const ht_aim_report *)subject)->assessment;
    size_t count = assessment->moment_count, curves = assessment->curve_count;
    g_autofree float *times = g_new(float, (curves + 3) * count);
    float *open = times + count, *values = open + count;
    for (size_t i = 0; i < count; i++) {
        const ht_aim_moment *moment = &assessment->moments[i];
        times[i] = (float)moment->seconds;
        open[i] = (float)moment->trials;
        for (size_t curve = 0; curve <= curves; curve++)
            values[curve * count + i] =
                (float)(100 * (curve < curves ? moment->accuracies[curve] : moment->chance));
    }
    g_autoptr(GPtrArray) titles = g_ptr_array_new_with_free_func(g_free);
    ht_line lines[HT_AIM_CURVES + 1];
    for (size_t curve = 0; curve < curves; curve++) {
        g_ptr_array_add(titles, ht_cues_title(assessment->curve_sets[curve]));
        lines[curve] = (ht_line){times, values + curve * count, count,
                                 ht_pen_of_group(curve, curves, false), titles->pdata[curve]};
    }
    lines[curves] = (ht_line){times, values + curves * count, count, {"#7b8794", "4 3"}, "chance"};
    const char *x_title = "seconds since the targets appeared";
    ht_markup(page, "<div class=\"grid\">");
    ht_html_line_figure(page,
                        &(ht_line_chart){"Accuracy against time", x_title, "accuracy (%)", lines,
                                         curves + 1, .y_from_zero = true},
                        "The window keeps its length, and slides to end at each time. Each time "
                        "has its own trees.");
    ht_line trials = {times, open, count, {"#55606e", lines[0].pen.dashes}, "trials"};
    ht_html_line_figure(page,
                        &(ht_line_chart){"Trials behind each point", x_title, "trials", &trials, 1,
                                         .y_from_zero = true},
                        "A trial drops out as its selection comes near.");
    ht_markup(page, "</div>\n");
}

static void section_trees(GString *page, const void *subject) {
    const ht_aim_assessment *assessment = ((const ht_aim_report *)subject)->assessment;
    const ht_aim_score *main = assessment->scores;
    const char *columns[HT_DUEL_MOST_COLUMNS];
    ht_c45_names names = ht_duel_names(main->cues, columns);
    ht_markup(page, "<figure><h3>The main tree</h3><div class=\"scroll\">");
    ht_draw_c45(page, main->tree, &names);
    ht_markup(page,
              "</div><figcaption>Which of two targets, a and b, is chosen. A difference is a's "
              "value less b's. In brackets: the trials that come to a leaf, and those of them "
              "that it gets wrong.</figcaption></figure>\n");
    for (size_t set = 0; set < assessment->set_count; set++) {
        const ht_aim_score *score = &assessment->scores[set];
        g_autofree char *title = ht_cues_title(score->cues);
        g_autofree char *rules = ht_duel_rules(score->tree, score->cues);
        ht_markup(page,
                  "<details><summary>Rules for %s</summary><pre class=\"scroll "
                  "note\">%s</pre></details>\n",
                  title, rules);
    }
}

static void section_trials(GString *page, const void *subject) {
    const ht_aim_report *report = subject;
    ht_markup(page, "<p>%zu of %s scored.</p>\n", report->assessment->scored,
              ht_counted(report->trial_count, "trial").text);
    ht_html_left_out(page, report->trials, report->trial_count, false);
}

static void section_method(GString *page, const void *subject) {
    const ht_aim_report *report = subject;
    ht_page_methods(page, ht_aim_methods(report), "", report->settings);
}

GString *ht_aim_page(const ht_aim_report *report) {
    const ht_aim_assessment *assessment = report->assessment;
    g_autoptr(GString) summary = g_string_new(NULL);
    ht_markup(summary, "Target selection · %s · %s", ht_counted(assessment->scored, "trial").text,
              ht_counted(assessment->trials->user_count, "participant").text);
    g_autoptr(GArray) answer = ht_aim_answer(report);
    const ht_page_section sections[] = {
        {"scores", "Each set of cues", section_scores, true},
        {"time", "As the targets come nearer", section_time, true},
        {"trees", "Trees", section_trees, true},
        {"trials", "Trials", section_trials, true},
        {"method", "Method", section_method, true},
    };
    GString *page = ht_page_begin(report->title, report->simulated, summary->str, answer,
                                  ht_aim_beats_baselines(assessment->scores));
    return ht_page_end(page, sections, G_N_ELEMENTS(sections), report);
}
