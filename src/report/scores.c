#include "report/candidates.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

#include <math.h>

static void append_candidate(GString *page, const ht_evaluation *evaluation,
                             const ht_model_score *model) {
    g_autofree char *title = ht_candidate_title(evaluation, model);
    ht_markup(page, "<tr><th scope=\"row\">%s", title);
    ht_append_one_class(page, model);
    if (model->subsampled)
        ht_markup(page, "<small>trained on a sample of the trials</small>");
    g_autofree char *tuned =
        model->fold_settings ? ht_model_describe_tuned(ht_model_find(model->name), &model->settings)
                             : NULL;
    if (tuned)
        ht_markup(page, "<small>%s</small>", tuned);
    ht_markup(page, "</th>");
    ht_append_score_cell(page, evaluation, model, true);
    ht_append_score_cell(page, evaluation, model, false);
    ht_html_number_cell(page, ht_p_value(model->p_value).text);
    ht_html_number_cell(page, ht_p_value(model->corrected_p_value).text);
    ht_markup(page, "</tr>\n");
}

static void append_candidates(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    ht_markup(page,
              "<p class=\"note\">Balanced accuracy is the mean of the conditions' hit rates; its "
              "mark is chance. Accuracy is the share of all trials got right; its mark is what "
              "always naming the largest condition would score. Bars run from 0 to 100%%, with a "
              "95%% interval over %ss. That is cautious, and can reach below chance when p is "
              "under 0.05.</p>\n",
              ht_held_out_noun(overview));
    ht_html_table_open(page, "scores",
                       "<th>Model</th><th>Balanced accuracy</th><th>Accuracy</th>"
                       "<th class=\"number\">p alone</th><th class=\"number\">p corrected</th>");
    for (size_t i = 0; i < evaluation->model_count; i++)
        append_candidate(page, evaluation, &evaluation->models[i]);
    ht_html_table_close(page);
}

static void append_notes(GString *page, const ht_evaluation *evaluation) {
    const ht_model_score *best = &evaluation->models[evaluation->best_model];
    if (evaluation->verdict == HT_VERDICT_TOLD_APART && best->accuracy < evaluation->majority &&
        best->settings.class_weights && ht_balances_classes(&best->settings))
        ht_markup(page, "<p class=\"note\">The models weight all conditions equally, however many "
                        "trials each has. That is why accuracy can fall below the majority's mark "
                        "while balanced accuracy beats chance.</p>\n");
    if (best->fold_settings)
        ht_markup(page,
                  "<p class=\"note\">Each model's settings were chosen inside each training fold, "
                  "by %d inner folds, and again for each shuffle. Those shown are what the same "
                  "choice gives on all trials; tuning.csv has each fold's.</p>\n",
                  HT_INNER_FOLDS);
    if (isnan(evaluation->p_value))
        return;
    ht_markup(page, "<p class=\"note\">With %s, ",
              ht_counted(evaluation->permutations, "shuffle").text);
    if (evaluation->verdict == HT_VERDICT_NOTHING_FOUND)
        ht_markup(page,
                  "too many scored as well as the true labels. The test stops once that is clear.");
    else
        ht_markup(page, "p can be no lower than %s.",
                  ht_p_value(1.0 / (evaluation->permutations + 1)).text);
    if (evaluation->model_count > 1)
        ht_markup(page,
                  " The answer rests on the corrected p = %s, which allows for picking the best of "
                  "%zu.",
                  ht_p_value(evaluation->p_value).text, evaluation->model_count);
    ht_markup(page, "</p>\n");
}

void ht_section_scores(GString *page, const void *subject) {
    const ht_overview *overview = subject;
    const ht_evaluation *evaluation = overview->input->evaluation;
    bool folded = evaluation->chain_count > 1;
    if (folded) {
        ht_append_score_grid(page, evaluation);
        ht_markup(
            page,
            "<details><summary>All %zu candidates, with intervals</summary><h3>Each candidate</h3>",
            evaluation->model_count);
    }
    append_candidates(page, overview);
    if (folded)
        ht_markup(page, "</details>\n");
    append_notes(page, evaluation);
    if (evaluation->split_trials)
        ht_append_split_grid(page, overview);
}
