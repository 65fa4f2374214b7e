/* Writing a table as CSV: append cells, end each row, and hand the text to ht_file_write. */
#ifndef HT_DATASETS_WRITER_H
#define HT_DATASETS_WRITER_H

#include <glib.h>

/* Quoted as needed. Text that a spreadsheet would run as a formula gets a leading apostrophe, which
 * our reader takes off again. */
void ht_csv_text(GString *csv, const char *text);

/* With 15 significant digits, less trailing zeros. NaN and infinity give an empty cell. */
void ht_csv_number(GString *csv, double value);
void ht_csv_numbers(GString *csv, const double *numbers, size_t count);

/* Ends a row of one cell or more. */
void ht_csv_end_row(GString *csv);

#endif
