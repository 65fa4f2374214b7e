#include "datasets/binder.h"

#include "core/plugin.h"
#include "datasets/cell.h"
#include "datasets/records.h"
#include "datasets/xlsxwriter/plugin.h"

#include <string.h>

enum {
    MOST_ROWS = 1048576,
    MOST_COLUMNS = 16384,
    MOST_CHARACTERS = 32767,
    MOST_NAME_CHARACTERS = 31,
    MOST_WHOLE_DIGITS = 15,
};

static const char DIGITS[] = "0123456789";

/* Only what reads back as it was written: not 01, +1, 1E5, or more digits than Excel keeps. */
static bool is_plain_number(const char *text) {
    const char *rest = text + (*text == '-');
    size_t whole = strspn(rest, DIGITS);
    if (whole == 0 || whole > MOST_WHOLE_DIGITS || (whole > 1 && *rest == '0'))
        return false;
    rest += whole;
    if (*rest == '.' && g_ascii_isdigit(rest[1]))
        rest += 1 + strspn(rest + 1, DIGITS);
    if (*rest == 'e' && (rest[1] == '-' || rest[1] == '+') && strspn(rest + 2, DIGITS) > 1)
        rest += 2 + strspn(rest + 2, DIGITS);
    double value = 0;
    char mark = 0;
    return !*rest && ht_cell_number(text, &value, &mark);
}

/* A column holds numbers only if all its cells are, so that 09 and 10 stay alike. */
static bool add_row(ht_sheet_content *sheet, const ht_row *row, GStringChunk *text) {
    bool is_first = sheet->cells->len == 0;
    if (is_first) {
        sheet->columns = row->count;
        sheet->is_number = g_new(bool, row->count);
    }
    for (size_t i = 0; i < sheet->columns; i++) {
        const char *cell = i < row->count ? ht_cell_unguarded(row->cells[i]) : "";
        if (g_utf8_strlen(cell, -1) > MOST_CHARACTERS)
            return false;
        sheet->is_number[i] =
            is_first || (sheet->is_number[i] && (!*cell || is_plain_number(cell)));
        g_ptr_array_add(sheet->cells, g_string_chunk_insert(text, cell));
    }
    return sheet->columns <= MOST_COLUMNS && sheet->cells->len <= MOST_ROWS * sheet->columns;
}

static bool read_sheet(const char *path, ht_sheet_content *sheet, GStringChunk *text,
                       ht_error *error) {
    ht_records *records = ht_records_open(path, error);
    if (!records)
        return false;
    ht_row row = {0};
    bool is_read = ht_records_commit(records, ',', 1, error), fits = true;
    while (is_read && fits && (is_read = ht_records_next(records, &row, error)) && row.cells)
        fits = add_row(sheet, &row, text);
    ht_records_free(records);
    return is_read &&
           (fits ||
            ht_fail(error, "a sheet holds at most %d rows, %d columns and %d characters a cell",
                    MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS));
}

static void clear_sheet(void *element) {
    ht_sheet_content *sheet = element;
    g_free(sheet->name);
    g_ptr_array_unref(sheet->cells);
    g_free(sheet->is_number);
}

GString *ht_bind_tables(const char *const *paths, size_t count, const ht_progress *progress,
                        ht_error *error) {
    const ht_xlsxwriter_plugin *plugin =
        ht_plugin_load("xlsxwriter", "writing a workbook", "libxlsxwriter-dev", error);
    if (!plugin)
        return NULL;
    g_autoptr(GStringChunk) text = g_string_chunk_new(1 << 16);
    g_autoptr(GArray) sheets = g_array_new(false, false, sizeof(ht_sheet_content));
    g_array_set_clear_func(sheets, clear_sheet);
    for (size_t i = 0; i < count; i++) {
        g_autofree char *file = g_path_get_basename(paths[i]);
        ht_sheet_content sheet = {g_strndup(file, MIN(strcspn(file, "."), MOST_NAME_CHARACTERS)),
                                  .cells = g_ptr_array_new()};
        if (read_sheet(paths[i], &sheet, text, error)) {
            g_array_append_val(sheets, sheet);
            continue;
        }
        ht_progress_note(progress, "%s is left out of the workbook: %s", file, error->message);
        clear_sheet(&sheet);
    }
    if (sheets->len > 0)
        return plugin->make((const ht_sheet_content *)sheets->data, sheets->len, error);
    ht_error_set(error, HT_ERROR_INPUT, "no table is left for it");
    return NULL;
}
