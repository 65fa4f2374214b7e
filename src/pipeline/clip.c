#include "pipeline/clip.h"

#include "datasets/writer.h"

#include <math.h>

/* Four decimals are far below any tracker's noise, and a track then gives the same features
 * whether it comes from memory or from its file. */
static double rounded(double value) {
    return round(value * 1e4) / 1e4;
}

bool ht_clip_track(const char *path, const ht_clip_settings *settings, int threads,
                   const ht_progress *progress, GArray *rows, ht_clip_info *info, ht_error *error) {
    g_autoptr(ht_frame_source) source = ht_video_open(path, &settings->video, threads, error);
    if (!source)
        return false;
    *info = source->info;
    return ht_track(source, &settings->request, &settings->tracker, progress, rows, error);
}

GString *ht_track_table(const ht_track_row *rows, size_t count) {
    GString *csv = g_string_new("frame,t,x,y,confidence,status\n");
    for (const ht_track_row *row = rows; row < rows + count; row++) {
        ht_csv_number(csv, (double)row->frame);
        ht_csv_number(csv, row->time_seconds);
        ht_csv_number(csv, rounded(row->x));
        ht_csv_number(csv, rounded(row->y));
        ht_csv_number(csv, rounded(row->confidence));
        ht_csv_text(csv, isnan(row->x) ? "lost" : "ok");
        ht_csv_end_row(csv);
    }
    return csv;
}

ht_series *ht_track_series(const ht_track_row *rows, size_t count) {
    ht_series *series = ht_series_new(count, 2);
    for (size_t i = 0; i < count; i++) {
        series->time_seconds[i] = rows[i].time_seconds;
        series->position[0][i] = rounded(rows[i].x);
        series->position[1][i] = rounded(rows[i].y);
    }
    return series;
}
