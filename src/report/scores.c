#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

#include <math.h>

static void append_score(GString *page, const ht_evaluation *evaluation, double score,
                         double reference, const char *reference_name) {
    ht_markup(page, "<td class=\"score\"><b>%s</b> <span class=\"note\">%s&#160;%s</span>",
              ht_percent(score).text, reference_name, ht_percent(reference).text);
    bool found = evaluation->verdict == HT_VERDICT_TOLD_APART;
    ht_plot_bar(page,
                &(ht_bar){0, 1, score, NAN, NAN, reference, false, found ? "#5ba3d0" : "#aab3be"});
    ht_markup(page, "</td>");
}

void ht_section_scores(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    ht_markup(page,
              "<p class=\"note\">Balanced accuracy is the mean of the conditions' hit rates; its "
              "mark is chance. Accuracy is the share of all trials got right; its mark is what "
              "always naming the largest condition would score. Bars run from 0 to 100%%.</p>\n");
    ht_html_table_open(page, "scores",
                       "<th>Model</th><th>Balanced accuracy</th><th>Accuracy</th>"
                       "<th class=\"number\">p</th>");
    for (size_t i = 0; i < evaluation->model_count; i++) {
        const ht_model_score *model = &evaluation->models[i];
        ht_markup(page, "<tr><th scope=\"row\">%s", model->title);
        if (model->predicts_one_class)
            ht_markup(page, "<small class=\"caution\">predicts only one class</small>");
        if (model->subsampled)
            ht_markup(page, "<small>trained on a sample of the trials</small>");
        ht_markup(page, "</th>");
        append_score(page, evaluation, model->balanced_accuracy, evaluation->chance, "chance");
        append_score(page, evaluation, model->accuracy, evaluation->majority, "majority");
        ht_html_number_cell(page, ht_p_value(model->p_value).text);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
    if (evaluation->verdict == HT_VERDICT_TOLD_APART &&
        evaluation->models[evaluation->best_model].accuracy < evaluation->majority)
        ht_markup(page, "<p class=\"note\">The models weight all conditions equally, however many "
                        "trials each has. That is why accuracy can fall below the majority's mark "
                        "while balanced accuracy beats chance.</p>\n");
    if (isnan(evaluation->p_value))
        return;
    ht_markup(page, "<p class=\"note\">With %s, p can be no lower than %s.",
              ht_counted(evaluation->permutations, "shuffle").text,
              ht_p_value(1.0 / (evaluation->permutations + 1)).text);
    if (evaluation->model_count > 1)
        ht_markup(page,
                  " Each p in the table is for that model alone. The answer rests on p = %s, which "
                  "allows for picking the best of %zu.",
                  ht_p_value(evaluation->p_value).text, evaluation->model_count);
    ht_markup(page, "</p>\n");
}
