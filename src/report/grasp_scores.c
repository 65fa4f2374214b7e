/* The tables of the page of `grasp evaluate`. */
#include "report/confusion.h"
#include "report/grasp_sections.h"
#include "report/table.h"

static void append_cell(GString *page, ht_numeral number, const char *below) {
    ht_markup(page, "<td class=\"number\">%s<small>%s</small></td>", number.text, below);
}

static void append_range_cell(GString *page, ht_numeral low, ht_numeral high, bool is_known) {
    ht_markup(page, "<td class=\"number\">%s<small>%s%s</small></td>", is_known ? low.text : "–",
              is_known ? "to " : "", is_known ? high.text : "");
}

/* The score, its bar and the baseline. `most` ends the scale of errors. */
static void append_tally(GString *page, const ht_measure *measure, const ht_tally *tally,
                         double most) {
    ht_pen pen = ht_pen_of_group(0, 1, false);
    ht_html_number_cell(page, ht_measure_text(measure, tally->score).text);
    ht_html_bar_cell(page, &(ht_bar){0, measure->is_label ? 1 : 1.05 * most, tally->score, NAN, NAN,
                                     tally->baseline, .colour = pen.colour});
    ht_html_number_cell(page, ht_measure_text(measure, tally->baseline).text);
}

static void open_table(GString *page, const ht_measure *measure, const char *first,
                       const char *rest) {
    g_autofree char *headings =
        g_strconcat("<th>", first, "</th>",
                    measure->is_label ? HT_NUMBER_HEADING("Accuracy at the end")
                                      : HT_NUMBER_HEADING("Mean error"),
                    "<th></th>" HT_NUMBER_HEADING("Baseline"), rest, NULL);
    ht_html_table_open(page, "", headings);
}

static double larger(double most, const ht_tally *tally) {
    return fmax(most, fmax(tally->score, tally->baseline));
}

static void append_coverage(GString *page, const ht_grasp_report *report, const ht_measure *measure,
                            const ht_tally *tally) {
    g_autofree char *size =
        measure->is_label ? g_strconcat(ht_fixed(tally->width, 1).text, " classes", NULL)
                          : g_strconcat(ht_measure_text(measure, tally->width).text, " wide", NULL);
    if (ht_has_intervals(report))
        append_cell(page, ht_percent(tally->coverage), size);
    else
        ht_html_number_cell(page, "–");
}

static void append_runs(GString *page, const ht_grasp_report *report, guint index) {
    const ht_grasp_assessment *assessment = report->assessment;
    const ht_measure *measure = HT_MEASURE(assessment, index);
    g_autofree char *subject = ht_measure_subject(measure);
    ht_markup(page, "<h3>%s %s</h3>", index ? "From the same models:" : "Predicting", subject);
    double most = 0;
    for (size_t i = 0; i < assessment->run_count; i++)
        most = larger(most, &assessment->runs[i].scores[index].headline);
    open_table(page, measure, "Held out, and model",
               measure->is_label ? HT_NUMBER_HEADING("In all windows")
                                       HT_NUMBER_HEADING("Range of users")
                                           HT_NUMBER_HEADING("Sets hold the truth")
                                 : HT_NUMBER_HEADING("Range of users")
                                       HT_NUMBER_HEADING("Intervals hold the truth"));
    for (const ht_grasp_run *run = assessment->runs; run < assessment->runs + assessment->run_count;
         run++) {
        const ht_grasp_score *score = &run->scores[index];
        ht_markup(page, "<tr><th scope=\"row\">%s<small>%s, %s</small>",
                  ht_hold_out_title(run->split.held), run->model,
                  ht_counted((size_t)run->split.fold_count, "fold").text);
        if (!(score->gain.low > 0))
            ht_markup(page, "<small class=\"caution\">not shown to beat the baseline</small>");
        if (index == 0 && ht_falls_short(run))
            ht_markup(page, "<small class=\"caution\">coverage falls short</small>");
        ht_markup(page, "</th>");
        append_tally(page, measure, &score->headline, most);
        if (measure->is_label)
            ht_html_number_cell(page, ht_percent(score->all.score).text);
        append_range_cell(page, ht_measure_text(measure, score->user_least),
                          ht_measure_text(measure, score->user_most),
                          !isnan(score->user_deviation));
        append_coverage(page, report, measure, &score->all);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
}

static void append_users(GString *page, const ht_grasp_report *report) {
    const ht_grasp_assessment *assessment = report->assessment;
    const ht_measure *measure = HT_MEASURE(assessment, 0);
    const ht_grasp_reaches *reaches = ht_first_examples(report)->reaches;
    const ht_tally *users = assessment->runs[0].scores[0].users;
    g_autofree const char **names = ht_grasp_user_names(reaches);
    double most = 0;
    for (int user = 0; user < reaches->user_count; user++)
        most = larger(most, &users[user]);
    ht_markup(page, "<p class=\"note\">The range is that of the participants' own scores.</p>\n");
    ht_markup(page, "<details><summary>Each participant</summary><h3>%s, one by one (%s)</h3>",
              ht_hold_out_title(assessment->runs[0].split.held), assessment->runs[0].model);
    open_table(page, measure, "Participant",
               HT_NUMBER_HEADING("Trials") HT_NUMBER_HEADING("Coverage"));
    for (int user = 0; user < reaches->user_count; user++) {
        ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi></th>", names[user]);
        append_tally(page, measure, &users[user], most);
        ht_html_number_cell(page, ht_fixed((double)users[user].trials, 0).text);
        append_coverage(page, report, measure, &users[user]);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
    ht_markup(page, "</details>\n");
}

void ht_grasp_section_scores(GString *page, const void *subject) {
    const ht_grasp_report *report = subject;
    const ht_measure *measure = HT_MEASURE(report->assessment, 0);
    ht_markup(page, "<p class=\"note\">%s The mark on each bar is the baseline.%s</p>\n",
              measure->is_label
                  ? "Accuracy at the end is that of each reach's last window at or before the "
                    "grasp, one per trial. A longer bar is better."
              : measure->axes > 1
                  ? "The error is the straight distance from a predicted point to the true one, "
                    "averaged over all windows from onset to grasp. A shorter bar is better. "
                    "Intervals are for one axis at a time."
                  : "The absolute error is averaged over all windows from onset to grasp. A "
                    "shorter bar is better.",
              report->assessment->models->len > 1
                  ? " The first model is the one that grasp train gives with these options; the "
                    "score of the best of several is somewhat optimistic."
                  : "");
    for (guint i = 0; i < report->assessment->measures->len; i++) {
        append_runs(page, report, i);
        if (i == 0 && report->assessment->users.names->len > 1)
            append_users(page, report);
    }
}

void ht_grasp_section_adaptation(GString *page, const void *subject) {
    const ht_grasp_report *report = subject;
    const ht_adaptation *adaptation = report->assessment->adaptation;
    const ht_measure *measure = HT_MEASURE(report->assessment, 0);
    if (!adaptation) {
        ht_markup(page, "<p>Not measured: %s.</p>\n", report->assessment->not_adapted.message);
        return;
    }
    ht_markup(page,
              "<p class=\"note\">For each of %s, the model that had not seen them learned further "
              "from a few of their trials. Every row is scored on the same %s, none of which was "
              "learned from.</p>\n",
              ht_counted((size_t)adaptation->user_count, "user").text,
              ht_counted(adaptation->steps[0].score.all.trials, "other trial").text);
    double most = 0;
    for (int i = 0; i < adaptation->step_count; i++)
        most = larger(most, &adaptation->steps[i].score.headline);
    open_table(page, measure, "Learned from",
               HT_NUMBER_HEADING("Gain (95% interval)") HT_NUMBER_HEADING("Coverage"));
    for (int i = 0; i < adaptation->step_count; i++) {
        const ht_adaptation_step *step = &adaptation->steps[i];
        if (i == 0)
            ht_markup(page, "<tr><th scope=\"row\">Nothing<small>not adapted</small></th>");
        else
            ht_markup(
                page, "<tr><th scope=\"row\">%s windows<small>of %s trials a user</small></th>",
                ht_fixed(step->windows_learned, 0).text, ht_fixed(step->trials_learned, 1).text);
        append_tally(page, measure, &step->score.headline, most);
        append_range_cell(page, ht_gain_text(measure, step->gain.low),
                          ht_gain_text(measure, step->gain.high), !isnan(step->gain.low));
        append_coverage(page, report, measure, &step->score.all);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
}

static void append_matrices(GString *page, const ht_grasp_assessment *assessment, size_t output) {
    const ht_grasp_output *label = &assessment->runs[0].held_out.examples->target->outputs[output];
    ht_confusion_classes classes = {label->class_names, (size_t)label->class_count, 0};
    for (size_t i = 0; i < classes.count; i++)
        classes.longest_name =
            MAX(classes.longest_name, (size_t)g_utf8_strlen(classes.names[i], -1));
    ht_confusion_grid_open(page, &classes);
    for (size_t i = 0; i < assessment->run_count; i += assessment->models->len) {
        const ht_held_out *held_out = &assessment->runs[i].held_out;
        g_autofree int *counts = g_new0(int, classes.count *classes.count);
        for (size_t row = 0; row < held_out->examples->count; row++)
            counts[(size_t)HT_AT(held_out->examples->truth, row, output) * classes.count +
                   (size_t)HT_AT(held_out->predictions->values, row, output)] +=
                ht_grasp_example_ends(held_out->examples, row);
        g_autofree char *name = ht_quoted(label->name);
        g_autofree char *title =
            g_strconcat(ht_hold_out_title(assessment->runs[i].split.held), ": ", name, NULL);
        ht_confusion_figure(page, &classes, title, counts);
    }
    ht_markup(page, "</div>\n");
}

void ht_grasp_section_confusion(GString *page, const void *subject) {
    const ht_grasp_report *report = subject;
    ht_markup(page,
              "<p class=\"note\">Held-out trials at the end of the reach, by true class (rows) and "
              "the class that %s predicted (columns), shaded by their share of the row.</p>\n",
              report->assessment->runs[0].model);
    for (size_t output = 0; output < ht_first_examples(report)->target->output_count; output++)
        append_matrices(page, report->assessment, output);
}
