#include "pipeline/clips/tracked.h"

#include "datasets/samples.h"
#include "datasets/writer.h"

#include <math.h>

/* Four decimals are far below any tracker's noise, and a track then gives the same features
 * whether it comes from memory or from its file. */
double ht_track_rounded(double value) {
    return round(value * 1e4) / 1e4;
}

int ht_points_find(const ht_point_names *points, const char *name) {
    for (int point = 0; point < points->count; point++)
        if (!points->names[point] || g_strcmp0(points->names[point], name) == 0)
            return point;
    return -1;
}

static const ht_track_row *row_at(const ht_tracked *track, size_t frame, int point) {
    return &track->rows[frame * (size_t)track->points.count + (size_t)point];
}

ht_frame_counts ht_tracked_count(const ht_tracked *track, int point, double frames_per_second) {
    ht_frame_counts counts = {.decoded = track->frames};
    for (size_t frame = 0; frame < track->frames; frame++) {
        const ht_track_row *row = row_at(track, frame, point);
        counts.repeated += row->is_repeat;
        counts.lost += isnan(row->x) && !row->is_repeat;
        /* Beside a repeat, the times may have been spaced anew. */
        const ht_track_row *before = row_at(track, frame - (frame > 0), point);
        if (!row->is_repeat && !before->is_repeat)
            counts.dropped += (size_t)ht_dropped_frames(row->time_seconds - before->time_seconds,
                                                        frames_per_second);
    }
    return counts;
}

size_t ht_tracked_lost_frames(const ht_tracked *track, int point) {
    return ht_tracked_count(track, point, 1).lost;
}

size_t ht_tracked_frames_before(const ht_tracked *track, double seconds) {
    size_t low = 0, high = track->frames;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (row_at(track, middle, 0)->time_seconds < seconds)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void append_header(GString *csv, const ht_point_names *points) {
    ht_csv_text(csv, "frame");
    ht_csv_text(csv, "t");
    for (int point = 0; point < points->count; point++) {
        const char *name = points->is_plain ? NULL : points->names[point];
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
            ht_csv_number(csv, ht_track_rounded(row->x));
            ht_csv_number(csv, ht_track_rounded(row->y));
            ht_csv_number(csv, ht_track_rounded(row->confidence));
            ht_csv_text(csv, row->is_repeat ? "repeated" : isnan(row->x) ? "lost" : "ok");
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
        series->position[0][frame] = ht_track_rounded(row->x);
        series->position[1][frame] = ht_track_rounded(row->y);
    }
    return series;
}
