/* The table that a streaming command writes, a row for each sample. */
#ifndef HT_PIPELINE_OUTPUT_LIVE_ROWS_H
#define HT_PIPELINE_OUTPUT_LIVE_ROWS_H

#include "datasets/sample_stream.h"

/* Is given the header, and then each row before the next is read. */
typedef bool (*ht_row_sink)(void *context, const GString *row, ht_error *error);

/* Both start `row` afresh with the columns that all such tables begin with. */
void ht_live_header_begin(GString *row, const ht_sample_stream *samples);
void ht_live_row_begin(GString *row, const ht_sample_row *sample, const char *status,
                       double as_of_seconds);

#endif
