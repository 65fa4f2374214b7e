#include "report/contrast.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

#include <math.h>

enum {
    FEATURES_SHOWN = 10,
    FEATURES_SHOWN_WITHOUT_FINDING = 5,
    MOST_CORRELATES_NAMED = 3,
    LONGEST_NAME_SIDE_BY_SIDE = 12
};

static const char headings[] = "<th>Feature</th><th class=\"plot\">Importance</th>"
                               "<th class=\"number\">mean ± SD</th>"
                               "<th class=\"number\">forest's own</th>";

static void append_correlates(GString *page, const ht_report_input *input, size_t rank) {
    const ht_feature_importance *ranking = input->evaluation->importance;
    size_t count = 0;
    for (size_t i = 0; i < input->evaluation->feature_count; i++)
        if (i != rank && ranking[i].cluster == ranking[rank].cluster &&
            count++ < MOST_CORRELATES_NAMED)
            ht_markup(page, "%s <bdi>%s</bdi>", count == 1 ? " · correlated with" : ",",
                      input->table->feature_names[ranking[i].feature]);
    if (count > MOST_CORRELATES_NAMED)
        ht_markup(page, " and %zu more", count - MOST_CORRELATES_NAMED);
}

static void append_feature(GString *page, const ht_report_input *input, size_t rank, ht_bar bar,
                           int decimals) {
    const ht_feature_importance *item = &input->evaluation->importance[rank];
    const char *name = input->table->feature_names[item->feature];
    const ht_feature *feature = ht_measured_feature(input, name);
    ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi><small>%s", name,
              feature ? feature->help : "a column of the table");
    append_correlates(page, input, rank);
    ht_markup(page, "</small>");
    const char *caution = ht_caution(input, feature);
    if (caution)
        ht_markup(page, "<small class=\"caution\">Caution: %s</small>", caution);
    ht_markup(page, "</th>");
    if (item->unused) {
        ht_markup(page, "<td class=\"note\" colspan=\"3\">unused: constant or missing</td></tr>\n");
        return;
    }
    bar.value = item->importance;
    bar.low = item->importance - item->spread;
    bar.high = item->importance + item->spread;
    ht_html_bar_cell(page, &bar);
    ht_markup(page, "<td class=\"number\">%s <span class=\"note\">± %s</span></td>",
              ht_fixed(item->importance, decimals).text, ht_fixed(item->spread, decimals).text);
    ht_html_number_cell(page, ht_fixed(item->impurity, 3).text);
    ht_markup(page, "</tr>\n");
}

static void append_ranking(GString *page, const ht_report_input *input, bool found) {
    const ht_evaluation *evaluation = input->evaluation;
    ht_bar bar = {.reference = NAN, .colour = found ? "#5ba3d0" : "#aab3be"};
    for (size_t i = 0; i < evaluation->feature_count; i++) {
        const ht_feature_importance *item = &evaluation->importance[i];
        bar.minimum = fmin(bar.minimum, item->importance - fmax(item->spread, 0));
        bar.maximum = fmax(bar.maximum, item->importance + fmax(item->spread, 0));
    }
    int decimals = bar.maximum < 0.05 ? 4 : 3;
    size_t shown = found ? FEATURES_SHOWN : FEATURES_SHOWN_WITHOUT_FINDING;
    size_t count = evaluation->feature_count;
    ht_long_table table = {"importance", headings, "features", count,
                           count > shown + 1 ? shown : count};
    for (size_t rank = 0; ht_html_next_row(page, &table, rank); rank++)
        append_feature(page, input, rank, bar, decimals);
}

static void append_contrast(GString *page, const ht_overview *overview, size_t rank) {
    g_autofree ht_contrast *contrast = ht_contrast_new(overview, rank);
    ht_bar bar = {.minimum = NAN, .maximum = NAN, .reference = NAN, .as_dot = true};
    for (size_t i = 0; i < contrast->condition_count; i++) {
        bar.minimum = fmin(bar.minimum, contrast->conditions[i].lower);
        bar.maximum = fmax(bar.maximum, contrast->conditions[i].upper);
    }
    ht_markup(page, "<figure><h3><bdi>%s</bdi></h3>", contrast->name);
    ht_html_table_open(page, "contrast plain", NULL);
    for (size_t i = 0; i < contrast->condition_count; i++) {
        const ht_quartiles *own = &contrast->conditions[i];
        bar.value = own->median;
        bar.low = own->lower;
        bar.high = own->upper;
        bar.colour = own->condition->pen.colour;
        ht_markup(page, "<tr><th scope=\"row\"><bdi>%s</bdi></th>", own->condition->name);
        ht_html_bar_cell(page, &bar);
        ht_html_number_cell(page, ht_significant(own->median, contrast->digits).text);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
    ht_markup(page, "<figcaption>Scale from %s to %s%s</figcaption></figure>\n",
              ht_significant(bar.minimum, contrast->digits).text,
              ht_significant(bar.maximum, contrast->digits).text,
              ht_unit_of_feature(overview, contrast->name).text);
}

void ht_section_importance(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_evaluation *evaluation = overview->input->evaluation;
    if (!evaluation->importance) {
        ht_markup(page,
                  "<p>The best model, the %s, reads the movements themselves and no features, so "
                  "none are ranked. Effects shows which of them differ.</p>\n",
                  evaluation->models[evaluation->best_model].title);
        return;
    }
    bool found = evaluation->verdict == HT_VERDICT_TOLD_APART;
    size_t leading = ht_leading_feature_count(evaluation);
    if (leading) {
        ht_markup(page,
                  "<p class=\"note\">The leading features by condition: the median, and the "
                  "range of the middle half of the trials.</p>\n<div class=\"grid %s\">",
                  overview->longest_name > LONGEST_NAME_SIDE_BY_SIDE ? "wide" : "three");
        for (size_t rank = 0; rank < leading; rank++)
            append_contrast(page, overview, rank);
        ht_markup(page, "</div>\n<h3>Ranking</h3>");
    }
    if (!found)
        ht_markup(page,
                  "<p class=\"warning\">%s Some feature always comes first, even in noise.</p>\n",
                  evaluation->verdict == HT_VERDICT_NOTHING_FOUND
                      ? "The models do not clearly beat chance, so this ranking means nothing."
                      : "The models were not tested against chance, so this ranking may mean "
                        "nothing.");
    ht_markup(
        page,
        "<p class=\"note\">Importance is how far the support of the %s for the true condition "
        "(0 to 1) falls when a feature is shuffled among held-out trials, averaged over "
        "shuffling it alone and with its correlates. Lines span one standard deviation over "
        "the %d folds each way; where they overlap, the order is uncertain. Importance is no "
        "proof of cause. The forest's own importance %s.</p>\n",
        evaluation->models[evaluation->ranking_model].title, evaluation->fold_count,
        isnan(evaluation->importance->impurity)
            ? "is missing, as no forest saw the features one by one"
            : "sums to 1; it comes from training trials, and flatters features with many values");
    append_ranking(page, overview->input, found);
}
