/* Only our own columns are read as numbers. All else stays as it was typed, to be written back. */
#include "datasets/cell.h"
#include "datasets/edit_columns.h"
#include "datasets/reader.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    MOST_ROWS = 1000000
};

static const char *const EXPECTED[] = {"participant", "trial", "edit", "frame", NULL};

void ht_corrections_free(ht_corrections *corrections) {
    if (!corrections)
        return;
    ht_table_free(corrections->table);
    g_array_unref(corrections->edits);
    g_ptr_array_unref(corrections->in_force);
    g_free(corrections);
}

static bool read_kind(const char *cell, ht_edit *edit, ht_error *error) {
    for (edit->kind = 0; edit->kind < HT_EDIT_KINDS; edit->kind++)
        if (g_ascii_strcasecmp(cell, ht_edit_names[edit->kind]) == 0)
            return true;
    g_autofree char *names = g_strjoinv(", ", (char **)ht_edit_names);
    return ht_fail(error, "the edit is '%.40s'; give one of %s, or note for a row without effect",
                   cell, names);
}

/* Before all else, since a later format may use the other cells in any way. */
static bool check_format(const char *cell, ht_error *error) {
    double format = 0;
    char mark = 0;
    return ht_cell_is_missing(cell) ||
           (ht_cell_number(cell, &format, &mark) && format == HT_CORRECTIONS_FORMAT) ||
           ht_fail(error, "its format is '%.20s', and this handtrace reads %d; use a newer one",
                   cell, HT_CORRECTIONS_FORMAT);
}

static bool read_cell(ht_reader *reader, int index, const ht_edit_column *column, ht_edit *edit,
                      GStringChunk *text, ht_error *error) {
    char *cell = reader->row.cells[index];
    void *field = G_STRUCT_MEMBER_P(edit, column->offset);
    bool is_own_words = ht_header_is_identity(reader->header, index) || field == &edit->reason;
    if (column->cell == HT_CELL_KIND)
        return read_kind(cell, edit, error);
    if (column->cell == HT_CELL_FORMAT || (ht_cell_is_missing(cell) && !is_own_words))
        return true;
    if (column->cell == HT_CELL_VIDEO_ID) {
        g_strlcpy(field, cell, sizeof edit->video_id);
    } else if (column->cell == HT_CELL_TEXT) {
        char *kept = *(char **)field = g_string_chunk_insert(text, cell);
        if (!ht_header_names_files(reader->header, index))
            ht_cell_compose(kept);
    } else if (ht_reader_number(reader, index, field)) {
        g_strdelimit(cell, ",", '.');
    } else {
        return ht_fail(error, "'%.40s' in column '%s' is not a number; give one without a unit",
                       cell, column->name);
    }
    return true;
}

/* A note says so, or has nothing in any of our columns. */
static bool is_note(const ht_reader *reader, const int *columns) {
    bool is_empty = true;
    for (size_t i = 0; i < HT_EDIT_COLUMNS; i++) {
        const char *cell = columns[i] == HT_NO_COLUMN ? "" : reader->row.cells[columns[i]];
        if (ht_edit_columns[i].cell == HT_CELL_KIND && g_ascii_strcasecmp(cell, "note") == 0)
            return true;
        is_empty &= ht_cell_is_missing(cell);
    }
    return is_empty;
}

static bool read_edit(ht_reader *reader, const int *columns, ht_corrections *self,
                      ht_error *error) {
    int format = columns[HT_EDIT_COLUMNS - 1];
    if (format != HT_NO_COLUMN && !check_format(reader->row.cells[format], error))
        return false;
    ht_edit edit = ht_edit_blank(HT_EDIT_START);
    edit.line = reader->row.line;
    for (size_t i = 0; i < HT_EDIT_COLUMNS; i++)
        if (columns[i] != HT_NO_COLUMN &&
            !read_cell(reader, columns[i], &ht_edit_columns[i], &edit, self->table->text, error))
            return false;
    if (!ht_edit_check_complete(&edit, error))
        return false;
    g_array_append_val(self->edits, edit);
    return true;
}

static bool read_rows(ht_reader *reader, ht_corrections *self, ht_error *error) {
    const ht_header *header = reader->header;
    int columns[HT_EDIT_COLUMNS];
    if (ht_header_find(header, "edit") == HT_NO_COLUMN)
        return ht_fail(error,
                       "%s: has no column 'edit'; add it, or if the table is not meant for "
                       "handtrace, give it another name",
                       header->path);
    for (size_t i = 0; i < HT_EDIT_COLUMNS; i++)
        columns[i] = ht_header_find(header, ht_edit_columns[i].name);
    while (ht_reader_next(reader, error)) {
        if (!reader->row.cells)
            return ht_reader_check_marks(reader, error);
        if (self->table->rows == MOST_ROWS)
            return ht_fail(error, "%s: has more than the limit of %d rows; split the study",
                           header->path, MOST_ROWS);
        if (!is_note(reader, columns) && !read_edit(reader, columns, self, error)) {
            ht_error_prefix(error, "%s: %s %zu", header->path, ht_line_word(header),
                            reader->row.line);
            if (!ht_problems_pass(self->table->problems, reader->row.line, error))
                return false;
        }
        ht_table_add_row(self->table, (const char *const *)reader->row.cells, reader->row.line);
    }
    return false;
}

static bool read_file(const char *path, ht_corrections *self, ht_problems *problems,
                      ht_error *error) {
    g_autoptr(ht_reader) reader = ht_reader_open(path, EXPECTED, error);
    if (!reader)
        return false;
    self->table = ht_table_new(reader->header);
    self->table->problems = reader->problems = problems;
    self->header_line = reader->row.line;
    self->delimiter = reader->delimiter;
    bool is_read = read_rows(reader, self, error);
    reader->header = NULL;
    return is_read && ht_corrections_resolve(self, error);
}

ht_corrections *ht_corrections_read(const char *path, ht_error *error) {
    return ht_corrections_read_past(path, NULL, error);
}

ht_corrections *ht_corrections_read_past(const char *path, ht_problems *problems, ht_error *error) {
    g_autoptr(ht_corrections) self = g_new0(ht_corrections, 1);
    self->edits = g_array_new(FALSE, FALSE, sizeof(ht_edit));
    self->in_force = g_ptr_array_new();
    struct stat status;
    /* The file is empty while its first edit is being added. */
    if (stat(path, &status) == 0 ? S_ISREG(status.st_mode) && status.st_size == 0 : errno == ENOENT)
        self->table = ht_table_new(ht_header_new(path, NULL, 0, error));
    else if (!read_file(path, self, problems, error))
        return NULL;
    return g_steal_pointer(&self);
}
