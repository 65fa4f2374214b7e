#include "report/table.h"

#include "core/order.h"
#include "report/wording.h"

void ht_html_table_open(GString *page, const char *classes, const char *headings) {
    ht_markup(page, "<div class=\"scroll\"><table class=\"%s\">", classes);
    if (headings)
        g_string_append_printf(page, "<thead><tr>%s</tr></thead>", headings);
    ht_markup(page, "<tbody>\n");
}

void ht_html_table_close(GString *page) {
    ht_markup(page, "</tbody></table></div>\n");
}

bool ht_html_next_row(GString *page, const ht_long_table *table, size_t row) {
    /* One last row takes no more room than the line that would hide it. */
    bool folds = table->shown + (table->shown > 0) < table->rows;
    bool folds_here = folds && row == table->shown;
    if (folds_here && row > 0)
        ht_html_table_close(page);
    if (folds_here)
        ht_markup(page, "<details><summary>%s %zu %s</summary>", row ? "The other" : "All",
                  table->rows - row, table->noun);
    if (folds_here || row == 0)
        ht_html_table_open(page, table->classes, table->headings);
    if (row < table->rows)
        return true;
    ht_html_table_close(page);
    if (folds)
        ht_markup(page, "</details>\n");
    return false;
}

void ht_html_condition_row(GString *page, const ht_condition *condition) {
    ht_markup(page, "<tr><th scope=\"row\">");
    ht_plot_swatch(page, &condition->pen);
    ht_markup(page, "<bdi>%s</bdi></th>", condition->name);
}

void ht_html_number_cell(GString *page, const char *number) {
    ht_markup(page, "<td class=\"number\">%s</td>", number);
}

void ht_html_share_cell(GString *page, size_t part, size_t whole) {
    ht_markup(page, "<td class=\"number\">%zu<small>%s</small></td>", part,
              ht_percent((double)part / (double)whole).text);
}

void ht_html_interval_cell(GString *page, double value, ht_bounds bounds, int decimals) {
    ht_markup(page, "<td class=\"number\">%s<small>%s to %s</small></td>",
              ht_fixed(value, decimals).text, ht_fixed(bounds.low, decimals).text,
              ht_fixed(bounds.high, decimals).text);
}

void ht_html_bar_cell(GString *page, const ht_bar *bar) {
    ht_markup(page, "<td class=\"plot\">");
    ht_plot_bar(page, bar);
    ht_markup(page, "</td>");
}

void ht_html_spread_cell(GString *page, double *values, size_t count) {
    ht_markup(page, "<td class=\"number\">%s",
              ht_significant(ht_quantile(values, count, 0.5), 3).text);
    if (count > 1) {
        ht_markup(page, "<small>%s to ", ht_significant(ht_quantile(values, count, 0), 3).text);
        ht_markup(page, "%s</small>", ht_significant(ht_quantile(values, count, 1), 3).text);
    }
    ht_markup(page, "</td>");
}
