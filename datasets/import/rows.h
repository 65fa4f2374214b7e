/* The numbers of a delimited export, from the columns that its importer has described. */
#ifndef HT_DATASETS_IMPORT_ROWS_H
#define HT_DATASETS_IMPORT_ROWS_H

#include "datasets/import/format.h"

/* An importer's `read`, where a row is a frame. */
bool ht_rows_read(ht_source *source, ht_error *error);

/* The same, up to the row that `is_end`. */
bool ht_rows_read_until(ht_source *source, bool (*is_end)(const ht_text *text), ht_error *error);

/* The parts of that: checking the row's length and reading its frame and time, and then a run of
 * points. */
bool ht_row_stamp(ht_source *source, ht_stamp *stamp, ht_error *error);
bool ht_row_points(ht_source *source, size_t first, size_t count, ht_error *error);

/* Whether the cells from `column` on are x, y and, with three `axes`, z. */
bool ht_row_has_axes(const ht_text *text, size_t column, int axes);

/* Always false, with a message about a column x that lacks its y or z. */
bool ht_fail_lone_axis(const ht_text *text, size_t column, ht_error *error);

#endif
