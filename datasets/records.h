/* A delimited text file, plain or gzipped, or a workbook, as rows of cells. It knows nothing of
 * headers. In a workbook a line is a row of the sheet, empty ones are passed over, and the
 * delimiter does not matter. */
#ifndef HT_DATASETS_RECORDS_H
#define HT_DATASETS_RECORDS_H

#include "core/error.h"

typedef struct ht_records ht_records;

/* Valid until the next row is read. Cells have no quotes and no spaces around them. */
typedef struct {
    char **cells; /* NULL past the last row */
    size_t count;
    size_t line;      /* where the row starts, from 1 */
    const char *text; /* in which all the cells lie, with their zero bytes */
    size_t bytes;
} ht_row;

/* Its count, less the empty cells at its end. */
static inline size_t ht_row_filled(const ht_row *row) {
    size_t count = row->count;
    while (count > 0 && !*row->cells[count - 1])
        count--;
    return count;
}

/* Until ht_records_commit, only the start of the file is read, and can be read again. Messages
 * leave it to the caller to name the file. */
ht_records *ht_records_open(const char *path, ht_error *error);

/* The same, but "-" is standard input, and a pipe or a terminal is read a line at a time. */
ht_records *ht_records_open_live(const char *path, ht_error *error);

/* Before ht_records_commit: waits for one more line of a pipe. False if none can come. */
bool ht_records_await_line(ht_records *records);
void ht_records_free(ht_records *records);

/* Of a workbook's visible sheets; NULL past the last, and for a text file. */
const char *ht_records_sheet_name(const ht_records *records, size_t index);

/* Goes to the first row of that sheet. Without this, the first sheet is read. */
void ht_records_choose_sheet(ht_records *records, size_t index);

/* Goes back to the first row. */
void ht_records_restart(ht_records *records, char delimiter);

/* Goes back for the last time, to a line that has been read. */
bool ht_records_commit(ht_records *records, char delimiter, size_t line, ht_error *error);

bool ht_records_next(ht_records *records, ht_row *row, ht_error *error);

/* Whether a text file has more lines than `limit`. It takes the time to count them only if the part
 * that has been read suggests so, and may otherwise miss it. */
bool ht_records_foresee_excess(const ht_records *records, size_t limit);

#endif
