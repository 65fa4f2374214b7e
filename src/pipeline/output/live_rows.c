#include "pipeline/output/live_rows.h"

#include "datasets/writer.h"

void ht_live_header_begin(GString *row, const ht_sample_stream *samples) {
    const char *const names[] = {"participant", "trial", "t", "status", "as_of"};
    g_string_truncate(row, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (i >= 2 || ht_sample_stream_has(samples, names[i]))
            ht_csv_text(row, names[i]);
}

void ht_live_row_begin(GString *row, const ht_sample_row *sample, const char *status,
                       double as_of_seconds) {
    g_string_truncate(row, 0);
    if (sample->participant)
        ht_csv_text(row, sample->participant);
    if (sample->trial)
        ht_csv_text(row, sample->trial);
    ht_csv_number(row, sample->seconds);
    ht_csv_text(row, status);
    ht_csv_number(row, as_of_seconds);
}
