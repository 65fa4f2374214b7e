#include "pipeline/clip.h"

#include "datasets/samples.h"
#include "datasets/writer.h"

#include <math.h>

/* Four decimals are far below any tracker's noise, and a track then gives the same features
 * whether it comes from memory or from its file. */
static double rounded(double value) {
    return round(value * 1e4) / 1e4;
}

ht_point_names ht_clip_points(const ht_clip_settings *settings) {
    ht_point_names points = {.count = settings->request.point_count};
    for (int point = 0; point < points.count; point++)
        points.names[point] = settings->request.points[point].name;
    return points;
}

int ht_points_find(const ht_point_names *points, const char *name) {
    for (int point = 0; point < points->count; point++)
        if (g_strcmp0(points->names[point], name) == 0)
            return point;
    return -1;
}

bool ht_clip_track(const char *path, const ht_clip_settings *settings, int threads,
                   const ht_progress *progress, GArray *rows, ht_clip_info *info, ht_error *error) {
    g_autoptr(ht_frame_source) source = ht_video_open(path, &settings->video, threads, error);
    if (!source)
        return false;
    *info = source->info;
    return ht_track(source, &settings->request, &settings->tracker, progress, rows, error);
}

ht_tracked ht_tracked_of(const ht_clip_settings *settings, const void *rows, size_t row_count) {
    ht_point_names points = ht_clip_points(settings);
    return (ht_tracked){points, rows, row_count / (size_t)MAX(points.count, 1)};
}

static const ht_track_row *row_at(const ht_tracked *track, size_t frame, int point) {
    return &track->rows[frame * (size_t)track->points.count + (size_t)point];
}

size_t ht_tracked_lost_frames(const ht_tracked *track, int point) {
    size_t lost = 0;
    for (size_t frame = 0; frame < track->frames; frame++)
        lost += isnan(row_at(track, frame, point)->x) != 0;
    return lost;
}

static void append_header(GString *csv, const ht_point_names *points) {
    ht_csv_text(csv, "frame");
    ht_csv_text(csv, "t");
    for (int point = 0; point < points->count; point++) {
        const char *name = points->names[point];
        const char *const parts[] = {"x", "y", name ? "conf" : "confidence", "status"};
        for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
            g_autofree char *column = ht_joint_column(name, parts[i]);
            ht_csv_text(csv, column);
        }
    }
    ht_csv_end_row(csv);
}

GString *ht_tracked_table(const ht_tracked *track) {
    GString *csv = g_string_new(NULL);
    append_header(csv, &track->points);
    for (size_t frame = 0; frame < track->frames; frame++) {
        ht_csv_number(csv, (double)row_at(track, frame, 0)->frame);
        ht_csv_number(csv, row_at(track, frame, 0)->time_seconds);
        for (int point = 0; point < track->points.count; point++) {
            const ht_track_row *row = row_at(track, frame, point);
            ht_csv_number(csv, rounded(row->x));
            ht_csv_number(csv, rounded(row->y));
            ht_csv_number(csv, rounded(row->confidence));
            ht_csv_text(csv, isnan(row->x) ? "lost" : "ok");
        }
        ht_csv_end_row(csv);
    }
    return csv;
}

ht_series *ht_tracked_series(const ht_tracked *track, int point) {
    ht_series *series = ht_series_new(track->frames, 2);
    for (size_t frame = 0; frame < track->frames; frame++) {
        const ht_track_row *row = row_at(track, frame, point);
        series->time_seconds[frame] = row->time_seconds;
        series->position[0][frame] = rounded(row->x);
        series->position[1][frame] = rounded(row->y);
    }
    return series;
}
