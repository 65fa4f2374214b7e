/* The workbook's side of records.h: its functions have the same meaning. */
#ifndef HT_DATASETS_SHEETS_H
#define HT_DATASETS_SHEETS_H

#include "datasets/records.h"

typedef struct ht_sheets ht_sheets;

ht_sheets *ht_sheets_open(const char *path, ht_error *error);
void ht_sheets_free(ht_sheets *sheets);
const char *ht_sheets_name(const ht_sheets *sheets, size_t index);
void ht_sheets_choose(ht_sheets *sheets, size_t index);
void ht_sheets_restart(ht_sheets *sheets);
void ht_sheets_commit(ht_sheets *sheets, size_t line);
bool ht_sheets_next(ht_sheets *sheets, ht_row *row, ht_error *error);

#endif
