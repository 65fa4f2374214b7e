#include "pipeline/clips/clip.h"

#include "datasets/samples.h"
#include "datasets/writer.h"
#include "pipeline/clips/clip_edits.h"
#include "trackers/mover.h"

#include <math.h>
#include <string.h>

/* Four decimals are far below any tracker's noise, and a track then gives the same features
 * whether it comes from memory or from its file. */
double ht_track_rounded(double value) {
    return round(value * 1e4) / 1e4;
}

enum {
    AUTOMATIC,
    BY_MOTION,
    BY_HAND
};

static const ht_choice *method_at(size_t index) {
    static const ht_choice methods[] = {
        [AUTOMATIC] = {"auto", "by appearance, if another trial of the participant has a point; "
                               "else the hand network"},
        [BY_MOTION] = {"motion", "at the leading tip of what moves; the camera must be fixed"},
        [BY_HAND] = {"hand", "by the hand network, even if another trial has a point"},
    };
    return index < G_N_ELEMENTS(methods) ? &methods[index] : NULL;
}

ht_start_settings ht_start_defaults(void) {
    return (ht_start_settings){method_at(AUTOMATIC)->name};
}

const ht_option ht_start_options[] = {
    {"start", "HOW", "how to start a clip that has no point", HT_OPTION_TEXT,
     offsetof(ht_start_settings, method), .choice = method_at},
    {0},
};

static bool asks_for(const ht_clip_settings *settings, size_t method) {
    return g_str_equal(settings->start.method, method_at(method)->name);
}

bool ht_clip_ignores_points(const ht_clip_settings *settings) {
    return g_strcmp0(settings->tracker.tracker, "hand") == 0;
}

bool ht_clip_starts_unasked(const ht_clip_settings *settings) {
    return asks_for(settings, AUTOMATIC);
}

bool ht_clip_takes_examples(const ht_clip_settings *settings) {
    return asks_for(settings, AUTOMATIC) && !ht_clip_ignores_points(settings);
}

bool ht_clip_check(const ht_clip_settings *settings, ht_error *error) {
    return !(asks_for(settings, BY_MOTION) && ht_clip_ignores_points(settings)) ||
           ht_fail_usage(
               error,
               "--tracker hand finds its own start; leave out either that or --start motion");
}

ht_start_way ht_clip_way(const ht_clip_settings *settings) {
    if (ht_clip_ignores_points(settings))
        return HT_START_HAND;
    if (settings->request.point_count > 0)
        return HT_START_GIVEN;
    if (asks_for(settings, BY_MOTION))
        return HT_START_MOTION;
    return settings->tracker.tracker && !asks_for(settings, BY_HAND) ? HT_START_NONE
                                                                     : HT_START_HAND;
}

void ht_clip_settle(ht_clip_settings *settings) {
    if (ht_clip_way(settings) != HT_START_GIVEN)
        settings->request.point_frame = -1;
    if (ht_clip_way(settings) != HT_START_HAND) {
        settings->request.joint_count = 0;
        return;
    }
    settings->request.point_count = 0;
    /* With --start hand, a named tracker is meant for the clips that have points. */
    if (!ht_clip_ignores_points(settings))
        settings->tracker.tracker = NULL;
}

ht_point_names ht_clip_points(const ht_clip_settings *settings) {
    const ht_track_request *request = &settings->request;
    if (ht_clip_way(settings) == HT_START_HAND) {
        ht_point_names joints = {request->joint_count, .is_plain = request->joint_count == 1};
        for (int i = 0; i < joints.count; i++)
            joints.names[i] = ht_joint_names[request->joints[i]];
        return joints;
    }
    ht_point_names points = {.count = MAX(request->point_count, 1)};
    for (int point = 0; point < request->point_count; point++)
        points.names[point] = request->points[point].name;
    points.is_plain = !points.names[0];
    return points;
}

int ht_points_find(const ht_point_names *points, const char *name) {
    for (int point = 0; point < points->count; point++)
        if (!points->names[point] || g_strcmp0(points->names[point], name) == 0)
            return point;
    return -1;
}

static bool track_unedited(ht_frame_source *source, const ht_clip_settings *settings,
                           const ht_progress *progress, GArray *rows, ht_error *error) {
    ht_track_request request = settings->request;
    if (ht_clip_way(settings) == HT_START_MOTION) {
        request.point_count = 1;
        if (!ht_mover_find(source, &request, &request.points[0], error) ||
            !source->seek(source, 0, error))
            return false;
    }
    return ht_track(source, &request, &settings->tracker, progress, rows, error);
}

bool ht_clip_saw_no_hand(const ht_error *error) {
    return strstr(error->message, " hand was found");
}

bool ht_clip_track(ht_frame_source *source, const ht_clip_settings *settings,
                   const ht_progress *progress, GArray *rows, ht_error *error) {
    if (!ht_clip_check_edits(settings, &source->info, error))
        return false;
    bool is_whole = track_unedited(source, settings, progress, rows, error);
    if (!is_whole && ht_clip_saw_no_hand(error) && ht_clip_has_clicks(settings)) {
        ht_progress_note(progress, "%s; it is tracked from its corrections alone", error->message);
        is_whole = true;
    }
    if (is_whole && settings->edits.count > 0)
        is_whole = ht_clip_mend(source, settings, progress, rows, error);
    ht_video_tell_remark(source, progress);
    ht_cadence_mend(source, rows, MAX(ht_clip_points(settings).count, 1), progress);
    return is_whole;
}

void ht_clip_advise(ht_error *error, const char *other_ways) {
    ht_error cause = *error;
    if (ht_clip_saw_no_hand(&cause))
        ht_error_set(error, cause.kind, "%s; %s", cause.message, other_ways);
}

ht_tracked ht_tracked_of(const ht_clip_settings *settings, const void *rows, size_t row_count) {
    ht_point_names points = ht_clip_points(settings);
    return (ht_tracked){points, rows, row_count / (size_t)MAX(points.count, 1)};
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
