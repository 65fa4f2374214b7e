#include "datasets/reader.h"

#include "datasets/cell.h"
#include "datasets/layout.h"

/* Takes over `records`, which is NULL after a failure. Until the table is found, the header has no
 * columns, and serves for messages. */
static ht_reader *open_file(ht_records *records, const char *path, const char *const *expected,
                            ht_error *error) {
    g_autoptr(ht_reader) reader = g_new0(ht_reader, 1);
    const char *sheet = NULL;
    reader->records = records;
    if (!reader->records ||
        !ht_layout_choose_sheet(reader->records, path, expected, &sheet, error)) {
        ht_error_prefix(error, "%s", path);
        return NULL;
    }
    g_autofree char *place = sheet ? g_strdup_printf("%s, sheet '%s'", path, sheet) : NULL;
    reader->header = ht_header_new(sheet ? place : path, NULL, 0, error);
    reader->header->is_sheet = sheet != NULL;
    return g_steal_pointer(&reader);
}

static bool next_record(ht_reader *reader, ht_error *error) {
    if (ht_records_next(reader->records, &reader->row, error))
        return true;
    ht_error_prefix(error, "%s", reader->header->path);
    return false;
}

static bool read_from(ht_reader *reader, char delimiter, size_t line, ht_error *error) {
    reader->delimiter = delimiter;
    if (ht_records_commit(reader->records, delimiter, line, error))
        return next_record(reader, error);
    ht_error_prefix(error, "%s", reader->header->path);
    return false;
}

/* Makes a column for each cell of the row. */
static bool set_header(ht_reader *reader, bool has_names, ht_error *error) {
    size_t count = ht_row_filled(&reader->row);
    if (count > HT_MAX_COLUMNS)
        return ht_fail(error, "%s: has more than the limit of %d columns; remove some",
                       reader->header->path, HT_MAX_COLUMNS);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t column = 0; column < count; column++)
        names[column] = has_names ? ht_cell_unguarded(reader->row.cells[column]) : "";
    ht_header *header = ht_header_new(reader->header->path, names, (int)count, error);
    if (!header)
        return false;
    header->is_sheet = reader->header->is_sheet;
    ht_header_free(reader->header);
    reader->header = header;
    return true;
}

static bool read_header(ht_reader *reader, const char *const *expected, ht_error *error) {
    ht_layout layout = ht_layout_find_header(reader->records, expected);
    if (!read_from(reader, layout.delimiter, layout.line, error))
        return false;
    if (!layout.line || ht_row_filled(&reader->row) == 0)
        return ht_fail(error, "%s: has no header; its first row must name the columns",
                       reader->header->path);
    return set_header(reader, true, error);
}

ht_reader *ht_reader_open(const char *path, const char *const *expected, ht_error *error) {
    g_autoptr(ht_reader) reader = open_file(ht_records_open(path, error), path, expected, error);
    return reader && read_header(reader, expected, error) ? g_steal_pointer(&reader) : NULL;
}

ht_reader *ht_reader_open_live(const char *path, const char *const *expected, ht_error *error) {
    g_autoptr(ht_reader) reader =
        open_file(ht_records_open_live(path, error),
                  g_str_equal(path, "-") ? "standard input" : path, expected, error);
    if (!reader)
        return NULL;
    ht_layout_await_header(reader->records, expected);
    return read_header(reader, expected, error) ? g_steal_pointer(&reader) : NULL;
}

static bool read_title(ht_reader *reader, ht_layout layout, GString *title, ht_error *error) {
    const ht_row *row = &reader->row;
    bool is_read = read_from(reader, layout.delimiter, 1, error);
    for (; is_read && row->cells && row->line < layout.line; is_read = next_record(reader, error))
        for (size_t i = 0; i < row->count; i++)
            g_string_append_printf(title, "%s ", row->cells[i]);
    if (is_read && (!layout.line || ht_row_filled(row) == 0))
        return ht_fail(error, "%s: has no values in its first %d lines; name another file",
                       reader->header->path, HT_MAX_TITLE_LINES);
    return is_read;
}

ht_reader *ht_reader_open_unnamed(const char *path, bool (*is_value)(const char *cell),
                                  GString *title, ht_error *error) {
    g_autoptr(ht_reader) reader =
        open_file(ht_records_open(path, error), path, (const char *[]){NULL}, error);
    if (!reader ||
        !read_title(reader, ht_layout_find_values(reader->records, is_value), title, error) ||
        !set_header(reader, false, error))
        return NULL;
    return g_steal_pointer(&reader);
}

void ht_reader_free(ht_reader *reader) {
    if (!reader)
        return;
    ht_records_free(reader->records);
    ht_header_free(reader->header);
    g_free(reader);
}

static bool repeats_header(const ht_reader *reader) {
    for (int column = 0; column < reader->header->count; column++)
        if (!ht_cell_is(reader->row.cells[column], reader->header->names[column]))
            return false;
    return true;
}

static bool fail_ragged(const ht_reader *reader, ht_error *error) {
    const ht_row *row = &reader->row;
    const ht_header *header = reader->header;
    if (row->count < (size_t)header->count)
        return ht_fail_at(error, header, row->line,
                          ", which starts with '%.40s', has %zu of the header's %d cells; "
                          "complete or remove it",
                          row->cells[0], row->count, header->count);
    if (header->is_sheet)
        return ht_fail_at(error, header, row->line,
                          " has '%.40s' beyond the header's last column; name that column, or "
                          "remove the cell",
                          row->cells[ht_row_filled(row) - 1]);
    return ht_fail_at(error, header, row->line,
                      " has '%.40s' beyond the header's %d columns; name that column, or "
                      "put quotes around any cell that holds a '%c'",
                      row->cells[ht_row_filled(row) - 1], header->count, reader->delimiter);
}

/* A word that also begins other rows is a name or a condition. */
static void watch_for_summary(ht_reader *reader) {
    static const char *const words[] = {"Total",   "Totals", "Grand total", "Sum",   "Mean",
                                        "Average", "Summe",  "Gesamt",      "Totale"};
    char **cell = reader->row.cells;
    while (!**cell)
        cell++;
    reader->summary_word = NULL;
    for (size_t i = 0; **cell >= 'A' && i < G_N_ELEMENTS(words); i++)
        if ((**cell & ~0x20) == *words[i] && !(reader->summary_words_seen & 1U << i) &&
            g_ascii_strcasecmp(*cell, words[i]) == 0) {
            reader->summary_words_seen |= 1U << i;
            reader->summary_word = words[i];
            reader->summary_line = reader->row.line;
        }
}

bool ht_reader_next(ht_reader *reader, ht_error *error) {
    ht_row *row = &reader->row;
    size_t columns = (size_t)reader->header->count;
    for (;;) {
        if (!next_record(reader, error))
            return false;
        if (!row->cells)
            return !reader->summary_word ||
                   ht_fail_at(error, reader->header, reader->summary_line,
                              " starts with '%s', as a spreadsheet's summary does; remove "
                              "it, or if it is data, give it another name",
                              reader->summary_word);
        size_t filled = ht_row_filled(row);
        if (filled > 0 && (row->count < columns || filled > columns)) {
            fail_ragged(reader, error);
            if (!ht_problems_pass(reader->problems, row->line, error))
                return false;
            continue;
        }
        for (size_t column = 0; column < filled; column++)
            row->cells[column] = ht_cell_unguarded(row->cells[column]);
        if (filled > 0 && !repeats_header(reader))
            break;
    }
    watch_for_summary(reader);
    return true;
}

static bool could_separate_thousands(const char *number) {
    number = ht_cell_after_sign(number);
    const char *mark = number;
    while (g_ascii_isdigit(*mark))
        mark++;
    return *number != '0' && mark > number && mark <= number + 3 && g_ascii_isdigit(mark[1]) &&
           g_ascii_isdigit(mark[2]) && g_ascii_isdigit(mark[3]) && !mark[4];
}

bool ht_reader_number(ht_reader *reader, int column, double *value) {
    const char *text = reader->row.cells[column];
    char mark = 0;
    if (!ht_cell_number(text, value, &mark))
        return false;
    ht_mark_evidence *evidence = &reader->marks[mark == ',' ? HT_DECIMAL_COMMA : HT_DECIMAL_POINT];
    if (!mark || (evidence->proven && evidence->doubtful_line))
        return true;
    /* A sheet stores numbers with a point; only text can have a comma. */
    if (!could_separate_thousands(text) || (reader->header->is_sheet && mark == '.')) {
        evidence->proven = true;
    } else if (!evidence->doubtful_line) {
        evidence->doubtful_line = reader->row.line;
        g_strlcpy(evidence->doubtful_text, text, sizeof evidence->doubtful_text);
    }
    return true;
}

static bool check_mark(const ht_reader *reader, int mark, ht_error *error) {
    const ht_mark_evidence *own = &reader->marks[mark], *other = &reader->marks[!mark];
    bool is_usual = (mark == HT_DECIMAL_COMMA) == (reader->delimiter == ';');
    if (!own->doubtful_line || (!other->proven && (own->proven || is_usual)))
        return true;
    return ht_fail_at(error, reader->header, own->doubtful_line,
                      ": '%s' could hold a decimal mark or a thousands separator; %s",
                      own->doubtful_text,
                      reader->header->is_sheet ? "enter it as a number, not as text"
                                               : "save the table with commas between cells, "
                                                 "decimal points and no thousands separators");
}

bool ht_reader_check_marks(const ht_reader *reader, ht_error *error) {
    return check_mark(reader, HT_DECIMAL_POINT, error) &&
           check_mark(reader, HT_DECIMAL_COMMA, error);
}

bool ht_fail_not_number(const ht_header *header, size_t line, int column, const char *text,
                        ht_error *error) {
    return ht_fail_at(
        error, header, line,
        ": '%.40s' in column '%s' is not a number; %s, or leave the cell empty", text,
        header->names[column],
        header->is_sheet
            ? "enter it as a number, not as text or a date"
            : "write it with the file's decimal mark and no unit or thousands separator");
}
