#include "datasets/table.h"

#include "datasets/cell.h"
#include "datasets/reader.h"

#include <math.h>
#include <string.h>

enum {
    MAX_CELLS = 50000000,
    MAX_TEXT_BYTES = 1000000000,
};

ht_table *ht_table_new(ht_header *header) {
    ht_table *table = g_new(ht_table, 1);
    *table = (ht_table){header,
                        0,
                        g_ptr_array_new(),
                        g_array_new(FALSE, FALSE, sizeof(size_t)),
                        g_string_chunk_new(1 << 16),
                        NULL};
    return table;
}

void ht_table_add_row(ht_table *table, const char *const *cells, size_t line) {
    for (int column = 0; column < table->header->count; column++)
        g_ptr_array_add(table->cells, g_string_chunk_insert(table->text, cells[column]));
    g_array_append_val(table->lines, line);
    table->rows++;
}

static int find_or_add_column(ht_table *table, const char *name) {
    ht_header *header = table->header;
    int found = ht_header_find(header, name);
    if (found != HT_NO_COLUMN)
        return found;
    size_t count = (size_t)header->count++;
    header->names = g_renew(char *, header->names, count + 2);
    header->keys = g_renew(char *, header->keys, count + 2);
    header->names[count] = g_strdup(name);
    header->keys[count] = ht_column_key(name);
    header->names[count + 1] = header->keys[count + 1] = NULL;
    g_autoptr(GPtrArray) narrow = table->cells;
    table->cells = g_ptr_array_sized_new(narrow->len + table->rows);
    for (size_t row = 0; row < table->rows; row++)
        for (size_t column = 0; column <= count; column++)
            g_ptr_array_add(table->cells,
                            column < count ? narrow->pdata[row * count + column] : (char *)"");
    return (int)count;
}

void ht_table_fill_column(ht_table *table, const char *name, const char *text) {
    int column = find_or_add_column(table, name);
    char *kept = g_string_chunk_insert(table->text, text);
    for (size_t row = 0; row < table->rows; row++)
        if (!*ht_table_cell(table, row, column))
            table->cells->pdata[row * (size_t)table->header->count + (size_t)column] = kept;
}

void ht_table_set_cell(ht_table *table, size_t row, const char *name, const char *text) {
    size_t column = (size_t)find_or_add_column(table, name);
    table->cells->pdata[row * (size_t)table->header->count + column] =
        g_string_chunk_insert(table->text, text);
}

void ht_table_free(ht_table *table) {
    if (!table)
        return;
    ht_header_free(table->header);
    g_ptr_array_unref(table->cells);
    g_array_unref(table->lines);
    g_string_chunk_free(table->text);
    g_free(table);
}

/* Beside decimal points, a cell such as 1,2 is text. */
static bool has_only_points(const ht_reader *reader) {
    return reader->marks[HT_DECIMAL_POINT].proven && reader->delimiter != ';';
}

static bool is_ascii(const ht_row *row) {
    unsigned char bits = 0;
    for (size_t i = 0; i < row->bytes; i++)
        bits |= (unsigned char)row->text[i];
    return bits < 128;
}

static void tidy_row(ht_reader *reader, const bool *names_files, const bool *is_identity) {
    bool has_accents = !is_ascii(&reader->row), is_mark_open = !has_only_points(reader);
    for (int column = 0; column < reader->header->count; column++) {
        char *cell = reader->row.cells[column];
        if (has_accents && !names_files[column])
            ht_cell_compose(cell);
        if (is_identity[column])
            continue;
        double for_its_mark = 0;
        if (ht_cell_is_missing(cell))
            *cell = '\0';
        else if (is_mark_open)
            ht_reader_number(reader, column, &for_its_mark);
    }
}

/* One copy of the whole row takes a fraction of the time of one for each cell. */
static void keep_row(ht_table *table, const ht_row *row) {
    char *text = g_string_chunk_insert_len(table->text, row->text, (gssize)row->bytes);
    size_t first = table->cells->len;
    g_ptr_array_set_size(table->cells, (int)first + table->header->count);
    for (int column = 0; column < table->header->count; column++)
        table->cells->pdata[first + column] = text + (row->cells[column] - row->text);
    g_array_append_val(table->lines, row->line);
    table->rows++;
}

static bool read_rows(ht_reader *reader, ht_table *table, ht_error *error) {
    const ht_header *header = reader->header;
    /* File names must keep their bytes. */
    g_autofree bool *names_files = g_new(bool, header->count);
    g_autofree bool *is_identity = g_new(bool, header->count);
    for (int column = 0; column < header->count; column++) {
        names_files[column] = ht_header_names_files(header, column);
        is_identity[column] = ht_header_is_identity(header, column);
    }
    for (size_t text_bytes = 0; ht_reader_next(reader, error);) {
        if (!reader->row.cells)
            return table->rows > 0 ||
                   ht_fail(error, "%s: has no rows below its header; add them", header->path);
        tidy_row(reader, names_files, is_identity);
        keep_row(table, &reader->row);
        text_bytes += MAX(reader->row.bytes, (size_t)header->count) - (size_t)header->count;
        if (table->cells->len > MAX_CELLS || text_bytes > MAX_TEXT_BYTES)
            return ht_fail(error, "%s: has more than the limit of %d cells or 1 GB; split it",
                           header->path, MAX_CELLS);
    }
    return false;
}

static bool settle_decimal_mark(const ht_reader *reader, ht_table *table, ht_error *error) {
    const ht_mark_evidence *comma = &reader->marks[HT_DECIMAL_COMMA];
    if (has_only_points(reader))
        return true;
    if (!ht_reader_check_marks(reader, error))
        return false;
    for (guint i = 0; (comma->proven || comma->doubtful_line) && i < table->cells->len; i++) {
        double number = 0;
        char mark = 0, *cell = table->cells->pdata[i];
        if (ht_cell_number(cell, &number, &mark) &&
            !ht_header_is_identity(table->header, (int)i % table->header->count))
            g_strdelimit(cell, ",", '.');
    }
    return true;
}

ht_table *ht_table_read(const char *path, const char *const *expected, ht_error *error) {
    return ht_table_read_past(path, expected, NULL, error);
}

ht_table *ht_table_read_past(const char *path, const char *const *expected, ht_problems *problems,
                             ht_error *error) {
    g_autoptr(ht_reader) reader = ht_reader_open(path, expected, error);
    if (!reader)
        return NULL;
    g_autoptr(ht_table) table = ht_table_new(reader->header);
    table->problems = reader->problems = problems;
    bool is_read = read_rows(reader, table, error) && settle_decimal_mark(reader, table, error);
    reader->header = NULL;
    return is_read ? g_steal_pointer(&table) : NULL;
}

const char *ht_table_cell(const ht_table *table, size_t row, int column) {
    return column == HT_NO_COLUMN ? "" : table->cells->pdata[row * table->header->count + column];
}

bool ht_table_column_is_empty(const ht_table *table, int column) {
    for (size_t row = 0; row < table->rows; row++)
        if (*ht_table_cell(table, row, column))
            return false;
    return true;
}

size_t ht_table_line(const ht_table *table, size_t row) {
    return g_array_index(table->lines, size_t, row);
}

bool ht_table_number(const ht_table *table, size_t row, int column, double *value,
                     ht_error *error) {
    const char *text = ht_table_cell(table, row, column);
    char mark = 0;
    *value = NAN;
    return !*text || (ht_cell_number(text, value, &mark) && mark != ',') ||
           ht_fail_not_number(table->header, ht_table_line(table, row), column, text, error);
}

bool ht_table_check_repeats(const ht_table *table, ht_error *error) {
    int trial = ht_header_find(table->header, "trial");
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; trial != HT_NO_COLUMN && row < table->rows; row++) {
        g_autoptr(GString) content = g_string_new(NULL);
        for (int column = 0; column < table->header->count; column++)
            g_string_append_c(g_string_append(content, ht_table_cell(table, row, column)), '\r');
        size_t line = ht_table_line(table, row);
        size_t first_line = GPOINTER_TO_SIZE(g_hash_table_lookup(lines, content->str));
        if (first_line)
            return ht_fail_at(
                error, table->header, line, " repeats %s %zu (trial '%s'); remove one",
                ht_line_word(table->header), first_line, ht_table_cell(table, row, trial));
        g_hash_table_insert(lines, g_strdup(content->str), GSIZE_TO_POINTER(line));
    }
    return true;
}
