/* The pieces that the page's tables share. */
#ifndef HT_REPORT_TABLE_H
#define HT_REPORT_TABLE_H

#include "plot/bar.h"
#include "report/overview.h"

#define HT_NUMBER_HEADING(text) "<th class=\"number\">" text "</th>"

/* `headings` is trusted markup: a row's cells, or NULL for no row of headings. */
void ht_html_table_open(GString *page, const char *classes, const char *headings);
void ht_html_table_close(GString *page);

/* A table whose later rows stay folded until the reader asks for them. */
typedef struct {
    const char *classes, *headings;
    const char *noun; /* for the folded rows */
    size_t rows, shown;
} ht_long_table;

/* The condition of a loop over the rows, from 0: it opens, folds and closes the table. */
bool ht_html_next_row(GString *page, const ht_long_table *table, size_t row);

/* Opens a row, headed by the condition's colour and name. */
void ht_html_condition_row(GString *page, const ht_condition *condition);

void ht_html_number_cell(GString *page, const char *number);
/* The count, with its share below it. */
void ht_html_share_cell(GString *page, size_t part, size_t whole);
void ht_html_interval_cell(GString *page, double value, ht_bounds bounds, int decimals);
/* The median, with the range below it. Reorders `values`. */
void ht_html_spread_cell(GString *page, double *values, size_t count);
void ht_html_bar_cell(GString *page, const ht_bar *bar);

#endif
