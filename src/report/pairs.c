#include "report/candidates.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    PAIRS_SHOWN = 10
};

static void append_accuracy(GString *page, double accuracy, double majority) {
    ht_markup(page, "<td class=\"number\">%s<small>majority&#160;%s</small></td>",
              ht_percent(accuracy).text, ht_percent(majority).text);
}

static void append_pair(GString *page, const ht_report_input *input, const ht_class_pair *pair) {
    const ht_evaluation *own = pair->evaluation;
    ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi> and <bdi>%s</bdi>",
              input->table->class_names[pair->first], input->table->class_names[pair->second]);
    if (!own) {
        ht_markup(page, "</th><td class=\"note\" colspan=\"%d\">cannot be compared</td></tr>\n",
                  input->evaluation->split_trials ? 5 : 4);
        return;
    }
    const ht_model_score *best = &own->models[own->best_model];
    g_autofree char *title = ht_candidate_title(own, best);
    ht_markup(page, "<small>%s</small>", title);
    ht_append_one_class(page, best);
    if (own->verdict == HT_VERDICT_TOO_FEW)
        ht_markup(page, "<small class=\"caution\">too few trials for a test</small>");
    ht_markup(page, "</th>");
    ht_append_score_cell(page, own, best, true);
    append_accuracy(page, best->accuracy, own->majority);
    if (own->split_trials)
        append_accuracy(page, best->split.accuracy, own->split_majority);
    ht_html_number_cell(page, ht_p_value(best->p_value).text);
    ht_html_number_cell(page, ht_p_value(best->corrected_p_value).text);
    ht_markup(page, "</tr>\n");
}

void ht_section_pairs(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_evaluation *whole = overview->input->evaluation;
    ht_markup(page,
              "<p class=\"note\">The best candidate for each pair of conditions, on the trials of "
              "those two; pairs.csv has every candidate. The corrected p allows for all candidates "
              "and pairs, and is never below that of all conditions together. Blue bars are pairs "
              "that can be told apart.</p>\n");
    g_autofree char *headings =
        g_strconcat("<th>Pair</th><th>Balanced accuracy</th><th class=\"number\">Accuracy</th>",
                    whole->split_trials ? "<th class=\"number\">In one split</th>" : "",
                    "<th class=\"number\">p alone</th><th class=\"number\">p corrected</th>", NULL);
    ht_long_table table = {"pairs", headings, "pairs", whole->pair_count, PAIRS_SHOWN};
    for (size_t i = 0; ht_html_next_row(page, &table, i); i++)
        append_pair(page, overview->input, &whole->pairs[i]);
}
