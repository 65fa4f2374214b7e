#include "report/candidates.h"
#include "report/sections.h"
#include "report/table.h"
#include "report/wording.h"

enum {
    MOST_CLASSES_SIDE_BY_SIDE = 5,
    /* Characters that the headings of all columns may take together, and that one always may. */
    ROOM_FOR_HEADINGS = 36,
    SHORT_HEADING = 4
};

typedef struct {
    const ht_condition *classes[HT_MAX_CLASSES];
    size_t count;
    bool wide;
    bool numbered; /* the names are too long to head the columns */
} matrix_layout;

static matrix_layout lay_out(const ht_overview *overview) {
    matrix_layout layout = {0};
    size_t longest = overview->longest_name;
    for (size_t i = 0; i < overview->condition_count; i++)
        if (overview->conditions[i].class_index >= 0)
            layout.classes[layout.count++] = &overview->conditions[i];
    layout.wide = layout.count > MOST_CLASSES_SIDE_BY_SIDE;
    layout.numbered = longest > SHORT_HEADING && longest * layout.count > ROOM_FOR_HEADINGS;
    return layout;
}

static void append_row(GString *page, const ht_evaluation *evaluation, const ht_model_score *model,
                       const matrix_layout *layout, size_t row) {
    int truth = layout->classes[row]->class_index;
    ht_markup(page, "<tr><th scope=\"row\">");
    if (layout->numbered)
        ht_markup(page, "<b>#%zu</b> ", row + 1);
    ht_markup(page, "<bdi>%s</bdi></th>", layout->classes[row]->name);
    for (size_t column = 0; column < layout->count; column++) {
        int count =
            model
                ->confusion[truth * evaluation->class_count + layout->classes[column]->class_index];
        double share = (double)count / evaluation->class_trials[truth];
        ht_markup(page, "<td class=\"%s\" style=\"background:%s\">%d",
                  share > 0.8 ? "dark" : "light", ht_pen_of_share(share).colour, count);
        if (!layout->wide)
            ht_markup(page, "<small>%s</small>", ht_percent(share).text);
        ht_markup(page, "</td>");
    }
    ht_markup(page, "</tr>\n");
}

void ht_section_confusion(GString *page, const ht_overview *overview) {
    const ht_evaluation *evaluation = overview->input->evaluation;
    matrix_layout layout = lay_out(overview);
    g_autoptr(GString) headings =
        g_string_new("<th><small>true&#160;↓ predicted&#160;→</small></th>");
    for (size_t i = 0; i < layout.count; i++)
        if (layout.numbered)
            ht_markup(headings, "<th scope=\"col\"><b>#%zu</b></th>", i + 1);
        else
            ht_markup(headings, "<th scope=\"col\"><bdi>%s</bdi></th>", layout.classes[i]->name);
    ht_markup(page,
              "<p class=\"note\">Held-out trials, by true condition (rows) and predicted condition "
              "(columns), shaded by their share of the row. Hits lie on the diagonal.</p>\n"
              "<div class=\"grid%s\">",
              layout.wide ? " wide" : "");
    /* Of several transforms, only the best candidate's. */
    size_t models = evaluation->model_count / evaluation->chain_count;
    size_t first = evaluation->best_model - evaluation->best_model % models;
    for (size_t i = first; i < first + models; i++) {
        g_autofree char *title = ht_candidate_title(evaluation, &evaluation->models[i]);
        ht_markup(page, "<figure><h3>%s</h3>", title);
        ht_html_table_open(page, "confusion", headings->str);
        for (size_t row = 0; row < layout.count; row++)
            append_row(page, evaluation, &evaluation->models[i], &layout, row);
        ht_html_table_close(page);
        ht_markup(page, "</figure>\n");
    }
    ht_markup(page, "</div>\n");
}
