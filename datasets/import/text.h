/* A delimited export: the row by which it is known, the rows above that, and its numbers. */
#ifndef HT_DATASETS_IMPORT_TEXT_H
#define HT_DATASETS_IMPORT_TEXT_H

#include "datasets/records.h"

typedef struct {
    ht_records *records;
    ht_row row;        /* never blank; its count leaves out empty cells at the end */
    size_t written;    /* the row's cells, with those */
    GPtrArray *above;  /* of arrays of cells: the latest rows of the header before `row` */
    size_t blank_rows; /* with delimiters only, just before `row` */
    char mark;         /* the decimal mark of the numbers so far, or 0 */
} ht_text;

ht_text *ht_text_open(const char *path, ht_error *error);
void ht_text_free(ht_text *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_text, ht_text_free)

/* Tries each delimiter on the first rows, and stops at the first row that `is_key`. If there is
 * none, `row.cells` is NULL. */
bool ht_text_find(ht_text *text, bool (*is_key)(const ht_text *text, void *context), void *context,
                  ht_error *error);

/* Moves on; `row.cells` is NULL after the last. The second form keeps the old row in `above`. */
bool ht_text_next(ht_text *text, ht_error *error);
bool ht_text_next_heading(ht_text *text, ht_error *error);

/* A cell of the row, or "" beyond its end. */
static inline char *ht_text_cell(const ht_text *text, size_t column) {
    return column < text->row.count ? text->row.cells[column] : (char *)"";
}

/* Whether the cell is `word`, in any letter case. */
bool ht_text_is(const ht_text *text, size_t column, const char *word);

/* The first column that is `word`, or HT_NO_COLUMN. */
int ht_text_column(const ht_text *text, const char *word);

/* A cell of the row that is `back` rows above, from 1; "" if there is none. */
const char *ht_text_above(const ht_text *text, size_t back, size_t column);

/* How many rows above is the nearest that starts with `word`; 0 if none does. */
size_t ht_text_find_above(const ht_text *text, const char *word);

/* A cell of the row as a number, or NaN if it is missing. */
bool ht_text_number(ht_text *text, size_t column, double *value, ht_error *error);

/* A rate or a count in a header; NaN unless it is a number above zero. */
double ht_text_positive(const char *cell);

#endif
