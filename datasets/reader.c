/* The delimiter and the header are found together: the first rows are cut at each delimiter in
 * turn, and the row that looks most like the expected header wins. What stands above it is a title.
 */
#include "datasets/reader.h"

#include "datasets/cell.h"

#include <string.h>

enum {
    MAX_TITLE_LINES = 50,
    MAX_COLUMNS = 20000,
};

static size_t header_likeness(const ht_row *row, GHashTable *expected_keys) {
    size_t likeness = 0;
    for (size_t i = 0; i < row->count; i++) {
        if (!g_unichar_isalpha(g_utf8_get_char(row->cells[i])))
            continue;
        g_autofree char *key = ht_column_key(row->cells[i]);
        /* Each name counts once, since a row of data may hold it many times. */
        size_t *last_line = g_hash_table_lookup(expected_keys, key);
        likeness += last_line && *last_line != row->line ? MAX_COLUMNS : 1;
        if (last_line)
            *last_line = row->line;
    }
    return likeness;
}

/* Sets the delimiter and gives the header's line, or 0 when no row holds a word. */
static size_t find_header(ht_reader *reader, const char *const *expected) {
    size_t best_likeness = 0, best_line = 0;
    for (const char *delimiter = ",;\t|"; *delimiter; delimiter++) {
        g_autoptr(GHashTable) keys = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        for (const char *const *name = expected; *name; name++)
            g_hash_table_insert(keys, ht_column_key(*name), g_new0(size_t, 1));
        ht_records_restart(reader->records, *delimiter);
        for (int tried = 0; tried <= MAX_TITLE_LINES; tried++) {
            ht_row row;
            ht_error with_this_delimiter;
            if (!ht_records_next(reader->records, &row, &with_this_delimiter))
                continue;
            size_t likeness = header_likeness(&row, keys);
            if (likeness > best_likeness) {
                best_likeness = likeness;
                best_line = row.line;
                reader->delimiter = *delimiter;
            }
        }
    }
    return best_line;
}

static size_t filled_count(const ht_row *row) {
    size_t count = row->count;
    while (count > 0 && !*row->cells[count - 1])
        count--;
    return count;
}

static bool check_width(const ht_row *row, ht_error *error) {
    return filled_count(row) <= MAX_COLUMNS ||
           ht_fail(error, "has more than the limit of %d columns; remove some", MAX_COLUMNS);
}

static bool read_header_row(ht_reader *reader, const char *const *expected, ht_error *error) {
    size_t line = find_header(reader, expected);
    if (!ht_records_commit(reader->records, reader->delimiter, line, error) ||
        !ht_records_next(reader->records, &reader->row, error))
        return false;
    if (!line)
        return ht_fail(error, "has no header; its first row must name the columns");
    return check_width(&reader->row, error);
}

ht_reader *ht_reader_open(const char *path, const char *const *expected, ht_error *error) {
    g_autoptr(ht_reader) reader = g_new0(ht_reader, 1);
    reader->delimiter = ',';
    reader->records = ht_records_open(path, error);
    if (!reader->records || !read_header_row(reader, expected, error)) {
        ht_error_prefix(error, "%s", path);
        return NULL;
    }
    reader->header = ht_header_new(path, (const char *const *)reader->row.cells,
                                   (int)filled_count(&reader->row), error);
    return reader->header ? g_steal_pointer(&reader) : NULL;
}

static bool holds_value(const ht_row *row, bool (*is_value)(const char *)) {
    for (size_t i = 0; i < row->count; i++)
        if (is_value(row->cells[i]))
            return true;
    return false;
}

/* Sets the delimiter and gives the first line that holds a value, or 0. Tabs go first, so that a
 * list with decimal commas is one column. Spaces go last, since a title has numbers among words. */
static size_t find_values(ht_reader *reader, bool (*is_value)(const char *)) {
    size_t best_line = 0;
    for (const char *delimiter = "\t;|, "; *delimiter && !(*delimiter == ' ' && best_line);
         delimiter++) {
        ht_records_restart(reader->records, *delimiter);
        for (int tried = 0; tried <= MAX_TITLE_LINES; tried++) {
            ht_row row;
            ht_error with_this_delimiter;
            if (ht_records_next(reader->records, &row, &with_this_delimiter) &&
                (!best_line || row.line < best_line) && holds_value(&row, is_value)) {
                best_line = row.line;
                reader->delimiter = *delimiter;
            }
        }
    }
    return best_line;
}

static bool read_first_values(ht_reader *reader, bool (*is_value)(const char *), GString *title,
                              ht_error *error) {
    size_t line = find_values(reader, is_value);
    ht_row *row = &reader->row;
    if (!ht_records_commit(reader->records, reader->delimiter, 1, error))
        return false;
    while (ht_records_next(reader->records, row, error)) {
        if (!line || !row->cells)
            return ht_fail(error, "has no values in its first %d lines; name another file",
                           MAX_TITLE_LINES);
        if (row->line >= line)
            return check_width(row, error);
        for (size_t i = 0; i < filled_count(row); i++)
            g_string_append_printf(title, "%s ", row->cells[i]);
    }
    return false;
}

ht_reader *ht_reader_open_unnamed(const char *path, bool (*is_value)(const char *cell),
                                  GString *title, ht_error *error) {
    g_autoptr(ht_reader) reader = g_new0(ht_reader, 1);
    reader->delimiter = ',';
    reader->records = ht_records_open(path, error);
    if (!reader->records || !read_first_values(reader, is_value, title, error)) {
        ht_error_prefix(error, "%s", path);
        return NULL;
    }
    size_t count = filled_count(&reader->row);
    g_autofree const char **names = g_new(const char *, count);
    for (size_t column = 0; column < count; column++)
        names[column] = "";
    reader->header = ht_header_new(path, names, (int)count, error);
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
        return ht_fail(error,
                       "%s: line %zu, which starts with '%.40s', has %zu of the header's %d cells; "
                       "complete or remove it",
                       header->path, row->line, row->cells[0], row->count, header->count);
    return ht_fail(error,
                   "%s: line %zu has '%.40s' beyond the header's %d columns; name that column, or "
                   "put quotes around any cell that holds a '%c'",
                   header->path, row->line, row->cells[filled_count(row) - 1], header->count,
                   reader->delimiter);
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
        if (!ht_records_next(reader->records, row, error)) {
            ht_error_prefix(error, "%s", reader->header->path);
            return false;
        }
        if (!row->cells)
            return !reader->summary_word ||
                   ht_fail(error,
                           "%s: line %zu starts with '%s', as a spreadsheet's summary does; remove "
                           "it, or if it is data, give it another name",
                           reader->header->path, reader->summary_line, reader->summary_word);
        size_t filled = filled_count(row);
        if (filled > 0 && (row->count < columns || filled > columns))
            return fail_ragged(reader, error);
        if (filled > 0 && !repeats_header(reader))
            break;
    }
    watch_for_summary(reader);
    for (size_t column = 0; column < columns; column++)
        if (*row->cells[column] == '\'' && ht_cell_starts_formula(row->cells[column]))
            row->cells[column]++;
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
    if (!could_separate_thousands(text)) {
        evidence->proven = true;
    } else if (!evidence->doubtful_line) {
        evidence->doubtful_line = reader->row.line;
        g_strlcpy(evidence->doubtful_text, text, sizeof evidence->doubtful_text);
    }
    return true;
}

bool ht_reader_check_mark(const ht_reader *reader, int mark, ht_error *error) {
    const ht_mark_evidence *own = &reader->marks[mark], *other = &reader->marks[!mark];
    bool is_usual = (mark == HT_DECIMAL_COMMA) == (reader->delimiter == ';');
    if (!own->doubtful_line || (!other->proven && (own->proven || is_usual)))
        return true;
    return ht_fail(
        error,
        "%s: line %zu: '%s' could hold a decimal mark or a thousands separator; save "
        "the table with commas between cells, decimal points and no thousands separators",
        reader->header->path, own->doubtful_line, own->doubtful_text);
}

bool ht_fail_not_number(const ht_header *header, size_t line, int column, const char *text,
                        ht_error *error) {
    return ht_fail(error,
                   "%s: line %zu: '%.40s' in column '%s' is not a number; write it with the file's "
                   "decimal mark and no unit or thousands separator, or leave the cell empty",
                   header->path, line, text, header->names[column]);
}
