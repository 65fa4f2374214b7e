/* The one reader of tables, a row at a time, as people and their programs save them. */
#ifndef HT_DATASETS_READER_H
#define HT_DATASETS_READER_H

#include "core/problems.h"
#include "datasets/header.h"
#include "datasets/records.h"

enum {
    HT_DECIMAL_POINT,
    HT_DECIMAL_COMMA,
};

/* What the numbers read so far say about one decimal mark. */
typedef struct {
    bool proven;          /* it stood where it cannot separate thousands */
    size_t doubtful_line; /* the first line where it could; 0 for none */
    char doubtful_text[16];
} ht_mark_evidence;

typedef struct {
    ht_header *header;
    ht_row row; /* has a cell for each column */
    ht_records *records;
    char delimiter;
    ht_mark_evidence marks[2];
    unsigned summary_words_seen; /* a bit for each word, such as Total, that has begun a row */
    const char *summary_word;    /* if the latest row was the first to begin with it */
    size_t summary_line;
    ht_problems *problems; /* if the caller sets it, rows of a wrong length go there */
} ht_reader;

/* The header is the early row that holds most of the `expected` names, a list that ends in NULL. */
ht_reader *ht_reader_open(const char *path, const char *const *expected, ht_error *error);

/* The same, but "-" is standard input, and a pipe's rows are given as soon as they arrive. */
ht_reader *ht_reader_open_live(const char *path, const char *const *expected, ht_error *error);

/* For a table that may have no header: opens it with `row` at the first row in which a cell
 * `is_value`, and with columns that have no names. `title` receives the text above that row. */
ht_reader *ht_reader_open_unnamed(const char *path, bool (*is_value)(const char *cell),
                                  GString *title, ht_error *error);
void ht_reader_free(ht_reader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_reader, ht_reader_free)

/* Moves `row` on, past blank rows and repeats of the header. `row.cells` is NULL after the last.
 * Fails then if that was a spreadsheet's summary, such as a row of totals. */
bool ht_reader_next(ht_reader *reader, ht_error *error);

/* Reads a cell of the row as a number with either decimal mark; false if it is none. */
bool ht_reader_number(ht_reader *reader, int column, double *value);

/* After the last row: fails if the mark in numbers such as 1.234 may have separated thousands. */
bool ht_reader_check_marks(const ht_reader *reader, ht_error *error);

/* Always false, with a message about a cell that should have been a number. */
bool ht_fail_not_number(const ht_header *header, size_t line, int column, const char *text,
                        ht_error *error);

#endif
