/* What the plugin for .xlsx workbooks offers to records.c. Messages leave it to the caller to name
 * the file. */
#ifndef HT_DATASETS_XLSX_PLUGIN_H
#define HT_DATASETS_XLSX_PLUGIN_H

#include "datasets/records.h"

typedef struct ht_workbook ht_workbook;
typedef struct ht_sheet ht_sheet;

typedef struct {
    ht_workbook *(*open)(const char *path, ht_error *error);
    void (*free)(ht_workbook *workbook);
    /* Of the worksheets that are not hidden, of which there is at least one; NULL past the last. */
    const char *(*sheet_name)(const ht_workbook *workbook, size_t index);
    /* A sheet that is opened `for_a_glance` starts at once, but fills in no merged cells and takes
     * a formula without a result as empty. */
    ht_sheet *(*open_sheet)(const ht_workbook *workbook, size_t index, bool for_a_glance,
                            ht_error *error);
    void (*free_sheet)(ht_sheet *sheet);
    /* Passes over empty rows. No row is shorter than an earlier one. Cells keep their spaces. */
    bool (*next_row)(ht_sheet *sheet, ht_row *row, ht_error *error);
} ht_xlsx_plugin;

#endif
