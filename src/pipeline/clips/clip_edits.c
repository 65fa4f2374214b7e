#include "pipeline/clips/clip_edits.h"

#include "datasets/edit_checks.h"
#include "trackers/mend.h"

#include <math.h>

const ht_option ht_correction_options[] = {
    {"corrections", "FILE", "a table of start points, corrected points and hidden stretches",
     HT_OPTION_TEXT, .offset = 0},
    {0},
};

/* A name and its absence answer to each other where there is only one point. */
static ht_start_point *point_for(ht_track_request *request, const ht_edit *start) {
    ht_start_point *points = request->points;
    if (request->point_count == 1 && (!points->name || !*start->point))
        return points;
    for (int i = 0; i < request->point_count; i++)
        if (g_strcmp0(points[i].name, start->point) == 0)
            return &points[i];
    ht_start_point added = {.name = *start->point ? g_intern_string(start->point) : NULL};
    ht_error told_when_checked;
    return ht_request_add_point(request, added, &told_when_checked)
               ? &points[request->point_count - 1]
               : NULL;
}

bool ht_request_take_starts(ht_track_request *request, ht_edits edits) {
    const ht_edit *starts[HT_MOST_POINTS] = {0};
    for (size_t i = 0; i < edits.count; i++) {
        const ht_edit *edit = edits.at[i];
        ht_start_point *point = edit->kind == HT_EDIT_START ? point_for(request, edit) : NULL;
        if (!point)
            continue;
        point->x = edit->pixel[0];
        point->y = edit->pixel[1];
        starts[point - request->points] = edit;
    }
    bool are_all_edited = request->point_count > 0, agree = true;
    for (int i = 0; i < request->point_count; i++)
        are_all_edited &= starts[i] != NULL;
    if (are_all_edited)
        request->point_frame = (int)starts[0]->frame;
    for (int i = 0; i < request->point_count; i++)
        agree &= !starts[i] || starts[i]->frame == MAX(request->point_frame, request->start_frame);
    return agree;
}

static bool is_of_point(const ht_edit *edit, const ht_point_names *points, int point) {
    if (!*edit->point)
        return points->count == 1 || edit->kind == HT_EDIT_HIDDEN;
    return ht_points_find(points, edit->point) == point;
}

static bool check_point(ht_edits edits, const ht_edit *edit, const ht_point_names *points,
                        ht_error *error) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (int point = 0; point < points->count; point++) {
        if (is_of_point(edit, points, point))
            return true;
        g_string_append_printf(names, "%s%s", point ? ", " : "", points->names[point]);
    }
    return ht_fail_edit(error, edits, edit,
                        "its point is '%s', but the track follows %s; name one of those, or remove "
                        "the row",
                        edit->point, names->str);
}

/* As one without a name and one with, which the file alone cannot tell to be of one point. */
static bool check_one_start(ht_edits edits, const ht_edit *edit, const ht_point_names *points,
                            ht_error *error) {
    const ht_edit *first = ht_edits_find(edits, HT_EDIT_START);
    return edit->kind != HT_EDIT_START || edit == first || points->count > 1 ||
           ht_fail_edit(
               error, edits, edit,
               "gives a second start for the track's only point, after line %zu; remove one",
               first->line);
}

bool ht_clip_check_edits(const ht_clip_settings *settings, const ht_clip_info *clip,
                         ht_error *error) {
    ht_edits edits = settings->edits;
    ht_point_names points = ht_clip_points(settings);
    const ht_track_request *request = &settings->request;
    double last = request->end_frame < 0 ? (double)clip->frame_count - 1 : request->end_frame;
    if (!ht_edits_check(edits, clip, error))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        const ht_edit *edit = edits.at[i];
        if (!ht_edit_shapes_track(edit))
            continue;
        if (fmax(edit->frame, edit->end_frame) < request->start_frame || edit->frame > last)
            return ht_fail_edit(error, edits, edit,
                                "frame %.0f is not among those that are tracked, %d to %.0f; "
                                "correct it, or remove the row",
                                edit->frame, request->start_frame, last);
        if (!check_point(edits, edit, &points, error) ||
            !check_one_start(edits, edit, &points, error))
            return false;
    }
    return true;
}

bool ht_clip_has_clicks(const ht_clip_settings *settings) {
    return ht_edits_find(settings->edits, HT_EDIT_START) ||
           ht_edits_find(settings->edits, HT_EDIT_POINT);
}

static bool add_lost_rows(ht_frame_source *source, const ht_track_request *request, int points,
                          GArray *rows, ht_error *error) {
    if (!source->seek(source, request->start_frame, error))
        return false;
    for (int64_t index = request->start_frame; index <= ht_request_last_frame(request); index++) {
        g_autoptr(ht_frame) frame = NULL;
        if (!source->next(source, &frame, error))
            return false;
        if (!frame)
            break;
        ht_track_row row = {index, frame->time_seconds, NAN, NAN, .confidence = 0};
        for (int point = 0; point < points; point++)
            g_array_append_val(rows, row);
    }
    return true;
}

static bool mend_point(ht_mending *task, const ht_clip_settings *settings, int point, GArray *rows,
                       ht_error *error) {
    ht_point_names points = ht_clip_points(settings);
    size_t stride = (size_t)points.count, frames = rows->len / stride;
    ht_track_row *all = (ht_track_row *)rows->data + point;
    g_autoptr(GPtrArray) own = g_ptr_array_new();
    for (size_t i = 0; i < settings->edits.count; i++) {
        const ht_edit *edit = settings->edits.at[i];
        if (ht_edit_shapes_track(edit) && is_of_point(edit, &points, point) &&
            edit->frame <= (double)all[(frames - 1) * stride].frame)
            g_ptr_array_add(own, (void *)edit);
    }
    if (own->len == 0)
        return true;
    task->edits = (ht_edits){(const ht_edit *const *)own->pdata, own->len, settings->edits.path};
    task->point = point < settings->request.point_count
                      ? settings->request.points[point]
                      : (ht_start_point){.name = points.names[point]};
    g_autofree ht_track_row *column = g_new(ht_track_row, frames);
    for (size_t frame = 0; frame < frames; frame++)
        column[frame] = all[frame * stride];
    bool is_mended = ht_track_mend(task, column, frames, error);
    for (size_t frame = 0; frame < frames; frame++)
        all[frame * stride] = column[frame];
    return is_mended;
}

bool ht_clip_mend(ht_frame_source *source, const ht_clip_settings *settings,
                  const ht_progress *progress, GArray *rows, ht_error *error) {
    const ht_track_request *request = &settings->request;
    int points = ht_clip_points(settings).count;
    if (rows->len == 0 && !add_lost_rows(source, request, points, rows, error))
        return false;
    bool is_given = ht_clip_way(settings) == HT_START_GIVEN && !settings->has_example;
    ht_mending task = {source, &settings->tracker, progress,
                       .given_frame =
                           is_given ? MAX(request->start_frame, request->point_frame) : -1};
    for (int point = 0; point < points && rows->len > 0; point++)
        if (!mend_point(&task, settings, point, rows, error))
            return false;
    return true;
}
