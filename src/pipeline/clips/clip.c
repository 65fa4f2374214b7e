#include "pipeline/clips/clip.h"

#include "pipeline/clips/clip_edits.h"
#include "trackers/mover.h"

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
    return error->kind == HT_ERROR_NO_HAND;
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
        ht_error_set(error, HT_ERROR_INPUT, "%s; %s", cause.message, other_ways);
}

ht_tracked ht_tracked_of(const ht_clip_settings *settings, const void *rows, size_t row_count) {
    ht_point_names points = ht_clip_points(settings);
    return (ht_tracked){points, rows, row_count / (size_t)MAX(points.count, 1)};
}
