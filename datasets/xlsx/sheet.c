#include "datasets/xlsx/sheet.h"

#include "datasets/cell.h"

#include <string.h>

enum {
    MAX_COLUMNS = 16384, /* the format's */
    MAX_ROW_BYTES = 1 << 20,
    MAX_MERGES = 10000000,
};

/* Cells of one column that are merged into the top one. */
typedef struct {
    int column, first_row, last_row;
} merge;

typedef struct {
    size_t start; /* of the cell in the row's text; 0 for an empty one */
    char *merged_text;
    int merged_until_row;
} column_state;

struct ht_sheet {
    const ht_workbook *workbook;
    ht_part *part;
    bool for_a_glance;
    GArray *merges; /* by first row */
    guint next_merge;

    int row, column; /* the latest, from 1 */
    bool in_rows, row_is_ready;
    GString *text; /* a zero byte, then the row's cells, each followed by one */
    GArray *columns;
    GPtrArray *cells;

    struct {
        enum {
            NUMBER,
            SHARED_STRING,
            BOOLEAN,
            ISO_DATE,
            TEXT,
        } type;
        int style;
        size_t start;
        bool has_formula, has_result, in_reading_aid;
    } cell;
};

/* Reads the letters of a reference such as AB12; 0 if they are none or too many. */
static int take_column(const char **reference) {
    int column = 0;
    for (; g_ascii_isalpha(**reference) && column <= MAX_COLUMNS; ++*reference)
        column = column * 26 + ((**reference & ~0x20) - 'A' + 1);
    return column <= MAX_COLUMNS ? column : 0;
}

static void start_merge(ht_part *part, void *context, const char *name, const char **attributes) {
    GArray *merges = context;
    if (!ht_cell_is(name, "mergeCell"))
        return;
    g_auto(GStrv) corners = g_strsplit(ht_attribute(attributes, "ref"), ":", 2);
    if (g_strv_length(corners) < 2)
        return;
    const char *first = corners[0], *last = corners[1];
    int column = take_column(&first);
    take_column(&last);
    merge found = {column, ht_parse_index(first), ht_parse_index(last)};
    if (found.column > 0 && found.last_row > found.first_row)
        g_array_append_val(merges, found);
    if (merges->len > MAX_MERGES)
        ht_part_fail(part, "has more than the limit of %d merged cells; unmerge them", MAX_MERGES);
}

static int compare_merges(const void *first, const void *second) {
    const merge *a = first, *b = second;
    return (a->first_row > b->first_row) - (a->first_row < b->first_row);
}

/* They are listed after the rows, so they need a pass of their own. */
static bool find_merges(ht_sheet *sheet, const char *part_name, ht_error *error) {
    zip_t *archive = sheet->workbook->archive;
    bool has_merges = false;
    if (!ht_part_mentions(archive, part_name, "mergeCells", &has_merges, error) ||
        (has_merges && !ht_part_read(archive, part_name, (ht_part_handlers){.start = start_merge},
                                     sheet->merges, error)))
        return false;
    g_array_sort(sheet->merges, compare_merges);
    return true;
}

static column_state *column_at(const ht_sheet *sheet, int column) {
    return &g_array_index(sheet->columns, column_state, column - 1);
}

static void fill_merged_cells(ht_sheet *sheet) {
    int width = (int)sheet->columns->len;
    for (; sheet->next_merge < sheet->merges->len; sheet->next_merge++) {
        const merge *next = &g_array_index(sheet->merges, merge, sheet->next_merge);
        if (next->first_row > sheet->row)
            break;
        if (next->column > width)
            continue;
        column_state *column = column_at(sheet, next->column);
        g_free(column->merged_text);
        size_t start = next->first_row == sheet->row ? column->start : 0;
        column->merged_text = g_strdup(sheet->text->str + start);
        column->merged_until_row = next->last_row;
    }
    for (int at = 1; sheet->merges->len > 0 && at <= width; at++) {
        column_state *column = column_at(sheet, at);
        if (sheet->row > column->merged_until_row || sheet->text->len > 2 * MAX_ROW_BYTES)
            continue;
        column->start = sheet->text->len;
        g_string_append_c(g_string_append(sheet->text, column->merged_text), '\0');
    }
}

/* Rows and cells may leave out their place, and then follow the one before. */
static void start_row(ht_sheet *sheet, const char **attributes) {
    const char *place = ht_attribute(attributes, "r");
    int row = *place ? ht_parse_index(place) : MIN(sheet->row, G_MAXINT - 1) + 1;
    if (row <= sheet->row)
        ht_part_fail_damaged(sheet->part, "its rows are out of order");
    sheet->row = row;
    sheet->column = 0;
}

static void start_cell(ht_sheet *sheet, const char **attributes) {
    const char *place = "", *type = "", *style = "";
    for (; *attributes; attributes += 2)
        if (!attributes[0][1]) {
            place = *attributes[0] == 'r' ? attributes[1] : place;
            type = *attributes[0] == 't' ? attributes[1] : type;
            style = *attributes[0] == 's' ? attributes[1] : style;
        }
    int column = *place ? take_column(&place) : sheet->column + 1;
    if (column <= sheet->column || column > MAX_COLUMNS || sheet->row == 0)
        ht_part_fail_damaged(sheet->part, "its cells are out of order");
    sheet->column = column;
    sheet->cell.type = !*type || ht_cell_is(type, "n") ? NUMBER
                       : ht_cell_is(type, "s")         ? SHARED_STRING
                       : ht_cell_is(type, "b")         ? BOOLEAN
                       : ht_cell_is(type, "d")         ? ISO_DATE
                                                       : TEXT;
    sheet->cell.style = *style ? ht_parse_index(style) : 0;
    sheet->cell.start = sheet->text->len;
    sheet->cell.has_formula = sheet->cell.has_result = false;
}

static void on_start(G_GNUC_UNUSED ht_part *part, void *context, const char *name,
                     const char **attributes) {
    ht_sheet *sheet = context;
    if (!sheet->in_rows)
        sheet->in_rows = ht_cell_is(name, "sheetData");
    else if (ht_cell_is(name, "c"))
        start_cell(sheet, attributes);
    else if (ht_cell_is(name, "row"))
        start_row(sheet, attributes);
    else if (ht_cell_is(name, "f"))
        sheet->cell.has_formula = true;
    else if (ht_cell_is(name, "rPh"))
        sheet->cell.in_reading_aid = true;
}

static void append_shared_string(ht_sheet *sheet, const char *stored) {
    const ht_workbook *workbook = sheet->workbook;
    guint index = (guint)ht_parse_index(stored);
    if (index < workbook->string_starts->len)
        g_string_append(sheet->text, workbook->strings->str +
                                         g_array_index(workbook->string_starts, guint, index));
    else
        ht_part_fail_damaged(sheet->part, "a cell's text is missing");
}

static void append_number(ht_sheet *sheet, const char *stored) {
    static const ht_number_format plain = {.kind = HT_SHOWN_PLAIN};
    const GArray *formats = sheet->workbook->formats;
    guint style = (guint)sheet->cell.style;
    ht_append_number(sheet->text, stored,
                     style < formats->len ? &g_array_index(formats, ht_number_format, style)
                                          : &plain,
                     sheet->workbook->counts_from_1904);
}

/* A program that writes formulas but cannot calculate them leaves the result out, or puts 0 and
 * asks for a calculation on opening. */
static void take_value(ht_sheet *sheet, const GString *value) {
    const char *stored = value->str;
    if (sheet->cell.type != TEXT && !*stored)
        return;
    sheet->cell.has_result = !(sheet->workbook->awaits_calculation && ht_cell_is(stored, "0"));
    if (sheet->cell.type == NUMBER)
        append_number(sheet, stored);
    else if (sheet->cell.type == SHARED_STRING)
        append_shared_string(sheet, stored);
    else if (sheet->cell.type == BOOLEAN)
        g_string_append(sheet->text, strchr("0fF", *stored) ? "FALSE" : "TRUE");
    else if (sheet->cell.type == ISO_DATE)
        ht_append_iso_date(sheet->text, stored);
    else
        ht_append_string(sheet->text, stored);
}

static void end_cell(ht_sheet *sheet) {
    if (sheet->cell.has_formula && !sheet->cell.has_result && !sheet->for_a_glance)
        ht_part_fail(sheet->part,
                     "row %d has a formula that was never calculated, in column %d; open the "
                     "workbook, recalculate it and save it",
                     sheet->row, sheet->column);
    if (sheet->text->len <= sheet->cell.start || sheet->column == 0)
        return;
    if (sheet->column > (int)sheet->columns->len)
        g_array_set_size(sheet->columns, (guint)sheet->column);
    column_at(sheet, sheet->column)->start = sheet->cell.start;
    g_string_append_c(sheet->text, '\0');
}

static void on_end(ht_part *part, void *context, const char *name, GString *text) {
    ht_sheet *sheet = context;
    if (!sheet->in_rows)
        return;
    if (ht_cell_is(name, "v") || (ht_cell_is(name, "t") && !sheet->cell.in_reading_aid)) {
        take_value(sheet, text);
    } else if (ht_cell_is(name, "c")) {
        end_cell(sheet);
    } else if (ht_cell_is(name, "row") && sheet->text->len > 1) {
        fill_merged_cells(sheet);
        sheet->row_is_ready = true;
        ht_part_pause(part);
    } else if (ht_cell_is(name, "rPh")) {
        sheet->cell.in_reading_aid = false;
    } else if (ht_cell_is(name, "sheetData")) {
        sheet->in_rows = false;
    }
    if (sheet->text->len > MAX_ROW_BYTES)
        ht_part_fail(part, "row %d is longer than the limit of 1 MB; shorten it", sheet->row);
}

static void clear_column(void *column) {
    g_free(((column_state *)column)->merged_text);
}

ht_sheet *ht_sheet_open(const ht_workbook *workbook, size_t index, bool for_a_glance,
                        ht_error *error) {
    ht_sheet *sheet = g_new(ht_sheet, 1);
    *sheet = (ht_sheet){.workbook = workbook,
                        .for_a_glance = for_a_glance,
                        .merges = g_array_new(FALSE, FALSE, sizeof(merge)),
                        .text = g_string_new_len("", 1),
                        .columns = g_array_new(FALSE, TRUE, sizeof(column_state)),
                        .cells = g_ptr_array_new()};
    g_array_set_clear_func(sheet->columns, clear_column);
    const char *name = workbook->sheet_parts->pdata[index];
    if (for_a_glance || find_merges(sheet, name, error))
        sheet->part = ht_part_open(workbook->archive, name, (ht_part_handlers){on_start, on_end},
                                   sheet, error);
    if (sheet->part)
        return sheet;
    ht_sheet_free(sheet);
    return NULL;
}

void ht_sheet_free(ht_sheet *sheet) {
    if (!sheet)
        return;
    ht_part_free(sheet->part);
    g_array_unref(sheet->merges);
    g_string_free(sheet->text, TRUE);
    g_array_unref(sheet->columns);
    g_ptr_array_unref(sheet->cells);
    g_free(sheet);
}

bool ht_sheet_next_row(ht_sheet *sheet, ht_row *row, ht_error *error) {
    g_string_truncate(sheet->text, 1);
    sheet->cell.start = 1;
    sheet->row_is_ready = false;
    *row = (ht_row){0};
    if (!ht_part_continue(sheet->part, error))
        return false;
    if (!sheet->row_is_ready)
        return true;
    g_ptr_array_set_size(sheet->cells, (int)sheet->columns->len);
    for (int at = 1; at <= (int)sheet->columns->len; at++) {
        sheet->cells->pdata[at - 1] = sheet->text->str + column_at(sheet, at)->start;
        column_at(sheet, at)->start = 0;
    }
    *row = (ht_row){(char **)sheet->cells->pdata, sheet->cells->len, (size_t)sheet->row,
                    sheet->text->str, sheet->text->len};
    return true;
}
