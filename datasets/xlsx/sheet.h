/* A sheet's cells as text, a row at a time. plugin.h describes these functions. */
#ifndef HT_DATASETS_XLSX_SHEET_H
#define HT_DATASETS_XLSX_SHEET_H

#include "datasets/xlsx/workbook.h"

ht_sheet *ht_sheet_open(const ht_workbook *workbook, size_t index, bool for_a_glance,
                        ht_error *error);
void ht_sheet_free(ht_sheet *sheet);
bool ht_sheet_next_row(ht_sheet *sheet, ht_row *row, ht_error *error);

#endif
