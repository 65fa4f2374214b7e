/* Samples a row at a time, in constant memory. From a pipe or a terminal, each row is given as soon
 * as its line has arrived. */
#ifndef HT_DATASETS_SAMPLE_STREAM_H
#define HT_DATASETS_SAMPLE_STREAM_H

#include "datasets/header.h"
#include "datasets/skeleton.h"

typedef struct ht_sample_stream ht_sample_stream;

/* Valid until the next row is read. */
typedef struct {
    const ht_joint_sample *joints;   /* NULL past the last row */
    const char *participant, *trial; /* NULL when the table has no such column */
    bool starts_trial;               /* the first row, or another trial than the row before */
    double seconds;                  /* never falls within a trial */
    double object[HT_MAX_AXES];      /* object_x and so on; NaN where the row gives none */
    size_t line;
} ht_sample_row;

/* "-" is standard input. Rows hold the joints of `wanted`, in its order, and a table that lacks one
 * is refused; with NULL they hold all of the table's. */
ht_sample_stream *ht_sample_stream_open(const char *path, const ht_skeleton *wanted,
                                        ht_error *error);
void ht_sample_stream_free(ht_sample_stream *stream);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_sample_stream, ht_sample_stream_free)

/* For messages: the path, or "standard input". */
const char *ht_sample_stream_name(const ht_sample_stream *stream);

/* Whether the table has the column, such as trial or object_x. */
bool ht_sample_stream_has(const ht_sample_stream *stream, const char *column);

const ht_header *ht_sample_stream_header(const ht_sample_stream *stream);
const ht_skeleton *ht_sample_stream_skeleton(const ht_sample_stream *stream);

/* Before the first row: rows are to hold the joints of `wanted` instead. */
bool ht_sample_stream_want(ht_sample_stream *stream, const ht_skeleton *wanted, ht_error *error);

/* Any other cell of the row just read. NaN if it is empty, and for HT_NO_COLUMN. */
bool ht_sample_stream_number(const ht_sample_stream *stream, int column, double *value,
                             ht_error *error);

bool ht_sample_stream_next(ht_sample_stream *stream, ht_sample_row *row, ht_error *error);

#endif
