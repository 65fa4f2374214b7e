#include "report/trials.h"

#include "report/edits.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    LEFT_OUT_SHOWN = 20
};

static void append_counts(GString *page, const ht_overview *overview) {
    ht_html_table_open(page, "counts plain",
                       "<th>Condition</th><th class=\"number\">Trials</th><th "
                       "class=\"number\">Used</th><th class=\"number\">Left out</th>");
    for (size_t i = 0; i < overview->condition_count; i++) {
        const ht_condition *condition = &overview->conditions[i];
        size_t count = condition->used + condition->left_out;
        ht_html_condition_row(page, condition);
        ht_markup(page,
                  "<td class=\"number\">%zu</td><td class=\"number\">%zu</td><td "
                  "class=\"number\">%zu <span class=\"note\">(%s)</span></td></tr>\n",
                  count, condition->used, condition->left_out,
                  ht_percent((double)condition->left_out / (double)count).text);
    }
    ht_html_table_close(page);
}

void ht_html_trial_row(GString *page, const ht_report_trial *trial, size_t index) {
    ht_markup(page, "<tr><th scope=\"row\">");
    if (trial->participant && *trial->participant)
        ht_markup(page, "<bdi>%s</bdi> / ", trial->participant);
    if (trial->trial && *trial->trial)
        ht_markup(page, "<bdi>%s</bdi>", trial->trial);
    else
        ht_markup(page, "row %zu", index + 1);
    if (trial->source)
        ht_markup(page, "<small><bdi>%s</bdi></small>", trial->source);
    ht_markup(page, "</th>");
}

static void append_trial(GString *page, const ht_report_trial *trial, size_t index,
                         bool with_condition) {
    ht_html_trial_row(page, trial, index);
    if (with_condition)
        ht_markup(page, "<td><bdi>%s</bdi></td>", trial->condition ? trial->condition : "–");
    ht_markup(page, "<td>%s</td></tr>\n", trial->left_out);
}

void ht_html_left_out(GString *page, const ht_report_trial *trials, size_t count,
                      bool with_condition) {
    size_t left_out = 0;
    for (size_t i = 0; i < count; i++)
        left_out += trials[i].left_out != NULL;
    if (left_out == 0)
        return;
    const char *headings = with_condition
                               ? "<th>Participant / trial</th><th>Condition</th><th>Reason</th>"
                               : "<th>Participant / trial</th><th>Reason</th>";
    ht_long_table table = {"left-out plain", headings, "trials", left_out,
                           left_out > LEFT_OUT_SHOWN + 1 ? LEFT_OUT_SHOWN : left_out};
    ht_markup(page, "<h3>Left out</h3>");
    for (size_t row = 0, i = 0; ht_html_next_row(page, &table, row); row++, i++) {
        while (!trials[i].left_out)
            i++;
        append_trial(page, &trials[i], i, with_condition);
    }
}

void ht_section_trials(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    ht_markup(page, "<p>%zu of %s used; %zu left out.</p>\n", overview->used,
              ht_counted(overview->input->trial_count, "trial").text, overview->left_out);
    if (overview->condition_count && !overview->conditions[0].is_rest)
        append_counts(page, overview);
    ht_append_edit_counts(page, overview);
    ht_html_left_out(page, overview->input->trials, overview->input->trial_count, true);
}
