/* All of a workbook but its sheets' cells: their names, shared strings and number formats. */
#ifndef HT_DATASETS_XLSX_WORKBOOK_H
#define HT_DATASETS_XLSX_WORKBOOK_H

#include "datasets/xlsx/part.h"
#include "datasets/xlsx/plugin.h"
#include "datasets/xlsx/values.h"

struct ht_workbook {
    zip_t *archive;
    GPtrArray *sheet_names, *sheet_parts;
    GString *strings;      /* the shared ones, each followed by a zero byte */
    GArray *string_starts; /* of guint */
    GArray *formats;       /* an ht_number_format for each style of cell */
    bool counts_from_1904;
    bool awaits_calculation;
};

ht_workbook *ht_workbook_open(const char *path, ht_error *error);
void ht_workbook_free(ht_workbook *workbook);
const char *ht_workbook_sheet_name(const ht_workbook *workbook, size_t index);

#endif
