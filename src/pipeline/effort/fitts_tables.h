/* The tables that `fitts` writes. */
#ifndef HT_PIPELINE_EFFORT_FITTS_TABLES_H
#define HT_PIPELINE_EFFORT_FITTS_TABLES_H

#include "datasets/table.h"
#include "report/fitts.h"

/* Adds the names of all of them. */
void ht_fitts_tables_name(GPtrArray *names);

/* `source` is the table that was analysed, and `participant` its column of people. */
bool ht_fitts_tables_write(const ht_fitts_report *report, const ht_table *source, int participant,
                           const char *folder, ht_error *error);

#endif
