#include "datasets/sheets.h"

#include "core/plugin.h"
#include "datasets/xlsx/plugin.h"

struct ht_sheets {
    const ht_xlsx_plugin *xlsx;
    ht_workbook *workbook;
    size_t index;
    ht_sheet *sheet; /* NULL until a row is asked for */
    bool committed;
    size_t first_line;
};

ht_sheets *ht_sheets_open(const char *path, ht_error *error) {
    const ht_xlsx_plugin *xlsx = ht_plugin_load("xlsx", "a workbook", "libzip and expat", error);
    ht_workbook *workbook = xlsx ? xlsx->open(path, error) : NULL;
    if (!workbook)
        return NULL;
    ht_sheets *sheets = g_new(ht_sheets, 1);
    *sheets = (ht_sheets){.xlsx = xlsx, .workbook = workbook};
    return sheets;
}

void ht_sheets_free(ht_sheets *sheets) {
    if (!sheets)
        return;
    sheets->xlsx->free_sheet(sheets->sheet);
    sheets->xlsx->free(sheets->workbook);
    g_free(sheets);
}

const char *ht_sheets_name(const ht_sheets *sheets, size_t index) {
    return sheets->xlsx->sheet_name(sheets->workbook, index);
}

void ht_sheets_restart(ht_sheets *sheets) {
    sheets->xlsx->free_sheet(g_steal_pointer(&sheets->sheet));
}

void ht_sheets_choose(ht_sheets *sheets, size_t index) {
    ht_sheets_restart(sheets);
    sheets->index = index;
}

void ht_sheets_commit(ht_sheets *sheets, size_t line) {
    ht_sheets_restart(sheets);
    sheets->committed = true;
    sheets->first_line = line;
}

bool ht_sheets_next(ht_sheets *sheets, ht_row *row, ht_error *error) {
    const ht_xlsx_plugin *xlsx = sheets->xlsx;
    if (!sheets->sheet)
        sheets->sheet =
            xlsx->open_sheet(sheets->workbook, sheets->index, !sheets->committed, error);
    while (sheets->sheet && xlsx->next_row(sheets->sheet, row, error))
        if (!row->cells || row->line >= sheets->first_line)
            return true;
    return false;
}
