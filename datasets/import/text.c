#include "datasets/import/text.h"

#include "datasets/cell.h"
#include "datasets/header.h"

#include <math.h>

enum {
    MAX_HEADER_ROWS = 500, /* Qualisys lists a recording's events there */
};

static void free_cells(void *cells) {
    g_ptr_array_unref(cells);
}

ht_text *ht_text_open(const char *path, ht_error *error) {
    ht_records *records = ht_records_open(path, error);
    if (!records)
        return NULL;
    ht_text *text = g_new0(ht_text, 1);
    text->records = records;
    text->above = g_ptr_array_new_with_free_func(free_cells);
    return text;
}

void ht_text_free(ht_text *text) {
    if (!text)
        return;
    ht_records_free(text->records);
    g_ptr_array_unref(text->above);
    g_free(text);
}

bool ht_text_next(ht_text *text, ht_error *error) {
    ht_row *row = &text->row;
    size_t last_line = row->line;
    for (text->blank_rows = 0; ht_records_next(text->records, row, error);
         text->blank_rows += text->written > 1) {
        text->written = row->count;
        row->count = ht_row_filled(row);
        /* A workbook stores neither empty rows nor empty cells at a row's end. */
        if (ht_records_sheet_name(text->records, 0)) {
            text->written = G_MAXINT;
            text->blank_rows = row->line - last_line - 1;
        }
        if (row->count > 0 || !row->cells)
            return true;
    }
    return false;
}

bool ht_text_next_heading(ht_text *text, ht_error *error) {
    /* Rows of numbers are kept short, so that searching through them costs little. */
    double number = 0;
    char mark = 0;
    bool is_data = text->above->len > 8 && ht_cell_number(ht_text_cell(text, 0), &number, &mark);
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < (is_data ? 1 : text->row.count); i++)
        g_ptr_array_add(cells, g_strdup(text->row.cells[i]));
    if (text->above->len == MAX_HEADER_ROWS)
        g_ptr_array_remove_index(text->above, 0);
    if (text->row.count > 0)
        g_ptr_array_add(text->above, cells);
    else
        g_ptr_array_unref(cells);
    return ht_text_next(text, error);
}

static bool search(ht_text *text, char delimiter, size_t rows,
                   bool (*is_key)(const ht_text *, void *), void *context, ht_error *error) {
    ht_records_restart(text->records, delimiter);
    g_ptr_array_set_size(text->above, 0);
    text->row = (ht_row){0};
    for (size_t tried = 0; tried < rows; tried++)
        if (ht_text_next_heading(text, error) && (!text->row.cells || is_key(text, context)))
            return text->row.cells;
    return false;
}

bool ht_text_find(ht_text *text, bool (*is_key)(const ht_text *text, void *context), void *context,
                  ht_error *error) {
    /* Nearly all headers are short, so a short search with every delimiter comes first. */
    static const size_t depths[] = {16, MAX_HEADER_ROWS};
    for (size_t i = 0; i < G_N_ELEMENTS(depths); i++)
        for (const char *delimiter = ",\t;|"; *delimiter; delimiter++) {
            ht_error with_this_delimiter;
            if (search(text, *delimiter, depths[i], is_key, context, &with_this_delimiter))
                return ht_records_commit(text->records, *delimiter, text->row.line, error) &&
                       ht_text_next(text, error);
        }
    /* A fault of the first row, such as its encoding, says more than that no format fits. */
    ht_records_restart(text->records, ',');
    bool is_text = ht_text_next(text, error);
    text->row = (ht_row){0};
    if (!is_text)
        ht_error_prefix(error, "is in no known format");
    return is_text;
}

bool ht_text_is(const ht_text *text, size_t column, const char *word) {
    return g_ascii_strcasecmp(ht_text_cell(text, column), word) == 0;
}

int ht_text_column(const ht_text *text, const char *word) {
    for (size_t column = 0; column < text->row.count; column++)
        if (ht_text_is(text, column, word))
            return (int)column;
    return HT_NO_COLUMN;
}

const char *ht_text_above(const ht_text *text, size_t back, size_t column) {
    if (back == 0 || back > text->above->len)
        return "";
    const GPtrArray *cells = text->above->pdata[text->above->len - back];
    return column < cells->len ? cells->pdata[column] : "";
}

size_t ht_text_find_above(const ht_text *text, const char *word) {
    for (size_t back = 1; back <= text->above->len; back++)
        if (g_ascii_strcasecmp(ht_text_above(text, back, 0), word) == 0)
            return back;
    return 0;
}

bool ht_text_number(ht_text *text, size_t column, double *value, ht_error *error) {
    const char *cell = ht_text_cell(text, column);
    char mark = 0;
    if (!ht_cell_number(cell, value, &mark)) {
        *value = NAN;
        return ht_cell_is_missing(cell) ||
               ht_fail(error,
                       "line %zu: '%.40s' in column %zu is not a number; write it with no unit or "
                       "thousands separator, or leave the cell empty",
                       text->row.line, cell, column + 1);
    }
    if (mark == text->mark || !mark)
        return true;
    if (text->mark)
        return ht_fail(error,
                       "line %zu: '%.40s' has a '%c' where earlier numbers have a '%c'; save the "
                       "file with one decimal mark and no thousands separators",
                       text->row.line, cell, mark, text->mark);
    text->mark = mark;
    return true;
}

double ht_text_positive(const char *cell) {
    double value = 0;
    char mark = 0;
    return ht_cell_number(cell, &value, &mark) && value > 0 ? value : NAN;
}
