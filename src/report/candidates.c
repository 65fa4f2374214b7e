#include "report/candidates.h"

#include "report/table.h"
#include "report/wording.h"

#include <math.h>

char *ht_candidate_title(const ht_evaluation *evaluation, const ht_model_score *model) {
    bool is_usual =
        evaluation->chain_count == 1 && (g_str_equal(model->chain.name, "standard") ||
                                         ht_model_reads_sequences(ht_model_find(model->name)));
    return is_usual ? g_strdup(model->title)
                    : g_strdup_printf("%s with transform “%s”", model->title, model->chain.name);
}

void ht_append_score_cell(GString *page, const ht_evaluation *evaluation,
                          const ht_model_score *model, bool balanced) {
    double score = balanced ? model->balanced_accuracy : model->accuracy;
    double mark = balanced ? evaluation->chance : evaluation->majority;
    ht_bounds bounds = balanced ? model->balanced_bounds : model->accuracy_bounds;
    ht_markup(page,
              "<td class=\"score\"><b>%s</b> <span class=\"note\">%s&#160;to&#160;%s · "
              "%s&#160;%s</span>",
              ht_percent(score).text, ht_percent(bounds.low).text, ht_percent(bounds.high).text,
              balanced ? "chance" : "majority", ht_percent(mark).text);
    const char *colour = evaluation->verdict == HT_VERDICT_TOLD_APART ? "#5ba3d0" : "#aab3be";
    ht_plot_bar(page, &(ht_bar){0, 1, score, bounds.low, bounds.high, mark, false, colour});
    ht_markup(page, "</td>");
}

void ht_append_one_class(GString *page, const ht_model_score *model) {
    if (model->predicts_one_class || model->predicts_nearly_one_class)
        ht_markup(page, "<small class=\"caution\">predicts %s one class</small>",
                  model->predicts_one_class ? "only" : "nearly only");
}

typedef void (*grid_cells)(GString *page, const ht_evaluation *evaluation,
                           const ht_model_score *model);

/* `subheadings` is trusted markup: one model's cells of a second row of headings, or NULL. */
static void append_grid(GString *page, const ht_evaluation *evaluation, const char *classes,
                        const char *subheadings, grid_cells append_cells) {
    size_t models = evaluation->model_count / evaluation->chain_count;
    g_autoptr(GString) headings = g_string_new(NULL);
    ht_markup(headings, "<th rowspan=\"%d\">Transform</th>", subheadings ? 2 : 1);
    for (size_t i = 0; i < models; i++)
        ht_markup(headings, "<th class=\"model\" colspan=\"%d\">%s</th>", subheadings ? 2 : 1,
                  evaluation->models[i].title);
    for (size_t i = 0; subheadings && i < models; i++)
        g_string_append_printf(headings, "%s%s", i == 0 ? "</tr><tr>" : "", subheadings);
    ht_html_table_open(page, classes, headings->str);
    for (size_t chain = 0; chain < evaluation->chain_count; chain++) {
        const ht_model_score *row = &evaluation->models[chain * models];
        ht_markup(page, "<tr><th scope=\"row\">%s<small>%s</small></th>", row->chain.name,
                  row->chain.title);
        for (size_t i = 0; i < models; i++)
            append_cells(page, evaluation, &row[i]);
        ht_markup(page, "</tr>\n");
    }
    ht_html_table_close(page);
}

static void append_balanced(GString *page, const ht_evaluation *evaluation,
                            const ht_model_score *model) {
    bool is_found = model->corrected_p_value < HT_SIGNIFICANCE_LEVEL &&
                    model->balanced_accuracy > evaluation->chance;
    ht_markup(page, "<td class=\"%s\"><b>%s</b>%s", is_found ? "found" : "open",
              ht_percent(model->balanced_accuracy).text,
              model == &evaluation->models[evaluation->best_model] ? " best" : "");
    if (!isnan(model->corrected_p_value))
        ht_markup(page, "<small>p&#160;=&#160;%s</small>",
                  ht_p_value(model->corrected_p_value).text);
    ht_append_one_class(page, model);
    ht_markup(page, "</td>");
}

void ht_append_score_grid(GString *page, const ht_evaluation *evaluation) {
    ht_markup(page,
              "<h3>Models by transforms</h3><p class=\"note\">Balanced accuracy of each model "
              "after each transform; chance is %s.",
              ht_percent(evaluation->chance).text);
    if (!isnan(evaluation->p_value))
        ht_markup(page,
                  " Each p is corrected for all %zu candidates, and those under 0.05 are shaded.",
                  evaluation->model_count);
    ht_markup(page, "</p>\n");
    append_grid(page, evaluation, "candidates", NULL, append_balanced);
}

static void append_accuracy(GString *page, double accuracy, bool predicts_one_class) {
    ht_markup(page, "<td>%s", ht_percent(accuracy).text);
    if (predicts_one_class)
        ht_markup(page, "<small class=\"caution\">one class</small>");
    ht_markup(page, "</td>");
}

static void append_both_accuracies(GString *page, G_GNUC_UNUSED const ht_evaluation *evaluation,
                                   const ht_model_score *model) {
    append_accuracy(page, model->accuracy, model->predicts_one_class);
    append_accuracy(page, model->split.accuracy, model->split.predicts_one_class);
}

void ht_append_split_grid(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    ht_markup(page,
              "<h3>Beside one split of the trials</h3><p class=\"note\">Accuracy in the "
              "cross-validation, and on %s drawn once at random. That split trains and tests on "
              "the same people, and its score changes with --seed, so the answer does not rest on "
              "it. Always naming one condition can score the majority share.</p>\n",
              ht_counted(evaluation->split_trials, "test trial").text);
    g_autoptr(GString) subheadings = g_string_new(NULL);
    ht_markup(subheadings,
              "<th>By %s<small>majority&#160;%s</small></th>"
              "<th>One split<small>majority&#160;%s</small></th>",
              ht_held_out_noun(overview), ht_percent(evaluation->majority).text,
              ht_percent(evaluation->split_majority).text);
    append_grid(page, evaluation, "candidates split", subheadings->str, append_both_accuracies);
}
