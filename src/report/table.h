/* The pieces that the page's tables share. */
#ifndef HT_REPORT_TABLE_H
#define HT_REPORT_TABLE_H

#include "plot/bar.h"
#include "report/overview.h"

#define HT_NUMBER_HEADING(text) "<th class=\"number\">" text "</th>"

/* `headings` is trusted markup: a row's cells, or NULL for no row of headings. */
void ht_html_table_open(GString *page, const char *classes, const char *headings);
void ht_html_table_close(GString *page);

/* Closes the table, and opens another that stays folded until the reader asks for it. */
void ht_html_table_fold(GString *page, const char *classes, const char *headings, size_t rows,
                        const char *noun);

/* Opens a row, headed by the condition's colour and name. */
void ht_html_condition_row(GString *page, const ht_condition *condition);

void ht_html_number_cell(GString *page, const char *number);
/* The median, with the range below it. Reorders `values`. */
void ht_html_spread_cell(GString *page, double *values, size_t count);
void ht_html_bar_cell(GString *page, const ht_bar *bar);

#endif
