/* What a row of samples says, for the readers of whole tables and of streams alike. */
#ifndef HT_DATASETS_SAMPLE_ROW_H
#define HT_DATASETS_SAMPLE_ROW_H

#include "datasets/reader.h"
#include "datasets/sample_columns.h"

static inline const char *ht_sample_text(const ht_reader *reader, int column) {
    return column == HT_NO_COLUMN ? "" : reader->row.cells[column];
}

/* NaN for a missing value, and for HT_NO_COLUMN. */
bool ht_sample_number(ht_reader *reader, int column, double *value, ht_error *error);

/* Fills one of `joints` for each joint. A position may still be missing in part. */
bool ht_sample_read(ht_reader *reader, const ht_sample_columns *columns, double *seconds,
                    ht_joint_sample *joints, ht_error *error);

/* Makes a position that lacks one of its `axes` missing whole. */
void ht_sample_settle(ht_joint_sample *joint, int axes);

/* Composes the accents of the row's participant and trial, and fails if either is empty. */
bool ht_sample_check_identity(const ht_reader *reader, const ht_sample_columns *columns,
                              ht_error *error);

/* Whether the row has neither a time nor a position, and is to be passed over. */
bool ht_sample_is_blank(double seconds, const ht_joint_sample *joints, int count);

/* Fails if the row has no time, or one before `earlier_seconds`. */
bool ht_sample_check_time(const ht_reader *reader, const ht_sample_columns *columns, double seconds,
                          double earlier_seconds, ht_error *error);

#endif
