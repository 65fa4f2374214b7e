#include "datasets/xlsx/sheet.h"

const ht_xlsx_plugin ht_plugin = {ht_workbook_open, ht_workbook_free, ht_workbook_sheet_name,
                                  ht_sheet_open,    ht_sheet_free,    ht_sheet_next_row};
