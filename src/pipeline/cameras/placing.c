#include "pipeline/cameras/placing.h"

#include "core/order.h"
#include "geometry/bones.h"
#include "pipeline/output/output.h"

/* Of a longer view, this much is kept beyond the trial's ends, for the interpolation. */
static const double MARGIN_SECONDS = 0.5;

void ht_view_set_start(ht_view_set *set, const ht_outcome *trial, int points) {
    set->count = ht_view_count(trial);
    for (int view = 0; view < set->count; view++) {
        const ht_outcome *clip = ht_view_at(trial, view);
        set->views[view] = (ht_camera_view){
            clip->video, clip->camera, .points = points,
            .offset_seconds = trial->placing->facts.views[view].clock.offset_seconds};
        set->times[view] = g_array_new(FALSE, FALSE, sizeof(double));
        set->pixels[view] = g_array_new(FALSE, FALSE, sizeof(double));
    }
}

void ht_view_set_clear(ht_view_set *set) {
    for (int view = 0; view < set->count; view++) {
        g_array_unref(set->times[view]);
        g_array_unref(set->pixels[view]);
    }
}

void ht_view_set_append(ht_view_set *set, int view, const ht_tracked *track, const int *points,
                        size_t first_frame, size_t end_frame) {
    for (size_t frame = first_frame; frame < end_frame; frame++) {
        const ht_track_row *rows = track->rows + frame * (size_t)track->points.count;
        g_array_append_vals(set->times[view], &rows->time_seconds, 1);
        for (const int *point = points; point < points + set->views[view].points; point++) {
            double pixel[2] = {*point < 0 ? NAN : ht_track_rounded(rows[*point].x),
                               *point < 0 ? NAN : ht_track_rounded(rows[*point].y)};
            g_array_append_vals(set->pixels[view], pixel, 2);
        }
    }
}

ht_triangulation *ht_view_set_triangulate(ht_view_set *set, const ht_settings *settings,
                                          int threads, ht_error *reason) {
    for (int view = 0; view < set->count; view++) {
        set->views[view].count = set->times[view]->len;
        set->views[view].time_seconds = (const double *)set->times[view]->data;
        set->views[view].pixels = (const double *)set->pixels[view]->data;
    }
    ht_error cause;
    ht_triangulation *places =
        ht_triangulate(set->views, set->count, &settings->triangulation, threads, &cause);
    if (!places)
        ht_error_set(reason, cause.kind, "%s%s", cause.message,
                     strstr(cause.message, "give the offset")
                         ? " (in trials.csv, as seconds in the column offset_2, offset_3 and so on)"
                         : "");
    return places;
}

static double seconds_at(const ht_tracked *track, size_t frame) {
    return track->frames ? track->rows[frame * (size_t)track->points.count].time_seconds : 0;
}

/* A point without a name stands only for the one that is analysed. */
static void match_points(const ht_point_names *wanted, int analysed, const char *analysed_name,
                         const ht_point_names *own, int *points) {
    for (int i = 0; i < wanted->count; i++)
        points[i] = i == analysed   ? ht_points_find(own, analysed_name)
                    : own->names[0] ? ht_points_find(own, wanted->names[i])
                                    : -1;
}

/* Where the offset is known, only the part of the view that overlaps `span` is taken. A drift that
 * the trial's videos share is taken out of its times. */
static void add_view(ht_view_set *set, int view, const ht_tracked *track, const int *points,
                     const ht_view_clock *clock, const double span[2]) {
    size_t ends[2] = {0, track->frames};
    for (int end = 0; end < 2 && !isnan(clock->offset_seconds); end++)
        ends[end] = ht_tracked_frames_before(
            track, (span[end] + (end ? MARGIN_SECONDS : -MARGIN_SECONDS) - clock->offset_seconds) /
                       (1 + clock->drift));
    if (ends[0] == ends[1]) { /* so that the failure is told as one of no overlap */
        ends[0] = 0;
        ends[1] = track->frames;
    }
    ht_view_set_append(set, view, track, points, ends[0], ends[1]);
    for (guint i = 0; i < set->times[view]->len; i++)
        g_array_index(set->times[view], double, i) *= 1 + clock->drift;
}

/* A trial starts with its first view, so where the fastest starts later, a lost sample goes first.
 */
static ht_triangulation *crop(const ht_triangulation *all, const double span[2]) {
    size_t first = 0, end = all->count, points = (size_t)all->points;
    while (first < end && all->time_seconds[first] < span[0])
        first++;
    while (first < end && all->time_seconds[end - 1] > span[1])
        end--;
    size_t lead = first == end || all->time_seconds[first] > span[0];
    ht_triangulation *part = g_memdup2(all, sizeof *all);
    part->count = lead + end - first;
    part->time_seconds = g_new(double, part->count);
    part->places = g_new(ht_world_place, part->count * points);
    part->time_seconds[0] = span[0];
    for (size_t point = 0; point < points; point++)
        part->places[point] = (ht_world_place){{NAN, NAN, NAN}, NAN, .status = HT_PLACE_LOST};
    memcpy(part->time_seconds + lead, all->time_seconds + first, (end - first) * sizeof(double));
    memcpy(part->places + lead * points, all->places + first * points,
           (end - first) * points * sizeof *all->places);
    return part;
}

static double flat_pixel_size(const ht_camera *camera, const double pixel[2]) {
    double at[2], right[2], below[2];
    if (!ht_camera_to_plane(camera, pixel, at) ||
        !ht_camera_to_plane(camera, (double[]){pixel[0] + 1, pixel[1]}, right) ||
        !ht_camera_to_plane(camera, (double[]){pixel[0], pixel[1] + 1}, below))
        return NAN;
    return fmin(hypot(right[0] - at[0], right[1] - at[1]),
                hypot(below[0] - at[0], below[1] - at[1]));
}

static double posed_pixel_size(const ht_camera *camera, const double world[3]) {
    return (ht_dot3(camera->R.at[2], world) + camera->T[2]) / camera->lens.fx;
}

/* Where the point is first placed, which is where one that never moves stays. */
static double pixel_size(const ht_view_set *set, const ht_triangulation *places, int point) {
    double size = NAN;
    for (size_t i = 0; i < places->count && isnan(size); i++) {
        size_t index = i * (size_t)places->points + (size_t)point;
        for (int view = 0; view < set->count; view++) {
            const ht_camera_view *own = &set->views[view];
            size = fmin(size, set->count == 1
                                  ? flat_pixel_size(own->camera, own->pixels + 2 * index)
                                  : posed_pixel_size(own->camera, places->places[index].position));
        }
    }
    return size;
}

static ht_series *take_point(const ht_triangulation *places, int point, ht_placement *facts) {
    ht_series *series = ht_series_new(places->count, places->axes);
    g_autofree double *errors = g_new(double, places->count);
    size_t error_count = 0;
    for (size_t i = 0; i < places->count; i++) {
        const ht_world_place *place = &places->places[i * (size_t)places->points + (size_t)point];
        series->time_seconds[i] = places->time_seconds[i];
        for (int axis = 0; axis < places->axes; axis++)
            series->position[axis][i] = place->position[axis];
        facts->status_counts[place->status]++;
        if (!isnan(place->reprojection_px))
            errors[error_count++] = place->reprojection_px;
    }
    facts->samples = places->count;
    facts->median_reprojection_px = error_count ? ht_quantile(errors, error_count, 0.5) : NAN;
    return series;
}

static void take_clocks(ht_outcome *trial, const ht_triangulation *places) {
    for (int view = 0; view < places->views; view++) {
        ht_placed_view *own = &trial->placing->facts.views[view];
        if (isnan(own->clock.offset_seconds))
            own->clock = places->clocks[view];
        if (isnan(own->clock.offset_seconds))
            ht_outcome_remark(trial, "%s is not used, as it cannot be timed (%s)",
                              ht_view_at(trial, view)->video, places->untimed.message);
        if (places->dropped_counts[view] > 0)
            ht_outcome_remark(
                trial, "%s disagrees with the other views in %zu samples, where it is not used",
                ht_view_at(trial, view)->video, places->dropped_counts[view]);
    }
}

/* Those of the analysed point are counted in its facts, and fall under the rule on gaps. */
static void remark_other_points(ht_outcome *trial, const ht_triangulation *places,
                                const ht_point_names *names, int analysed) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int point = 0; point < places->points; point++) {
        size_t count = 0;
        for (size_t i = 0; point != analysed && i < places->count; i++)
            count += places->places[i * (size_t)places->points + (size_t)point].status ==
                     HT_PLACE_DISAGREE;
        if (count > 0)
            g_string_append_printf(list, "%s%s %zu", list->len ? ", " : "", names->names[point],
                                   count);
    }
    if (list->len > 0)
        ht_outcome_remark(trial,
                          "some of %zu samples are lost since the views disagree by over %.1f px "
                          "(--max-reprojection): %s",
                          places->count, places->max_reprojection_px, list->str);
}

static bool gather_views(ht_view_set *set, ht_outcome *trial, const ht_tracked *first,
                         const ht_spool *spool, const ht_settings *settings, const double span[2],
                         ht_error *error) {
    ht_view_set_start(set, trial, first->points.count);
    int analysed = ht_points_find(&first->points, settings->analysed), points[HT_MOST_POINTS];
    for (int view = 0; view < set->count; view++) {
        ht_placed_view *own = &trial->placing->facts.views[view];
        g_autofree ht_tracked *further =
            view ? ht_spool_get(spool, ht_view_at(trial, view), error) : NULL;
        const ht_tracked *track = view ? further : first;
        if (!track)
            return false;
        own->span_seconds[0] = seconds_at(track, 0);
        own->span_seconds[1] = seconds_at(track, track->frames - 1);
        match_points(&first->points, analysed, settings->analysed, &track->points, points);
        add_view(set, view, track, points, &own->clock, span);
    }
    return true;
}

bool ht_trial_place(ht_outcome *trial, const ht_spool *spool, const ht_settings *settings,
                    const char *out_folder, ht_series **series, ht_error *error) {
    g_autofree ht_tracked *first = ht_spool_get(spool, trial, error);
    if (!first)
        return false;
    const double span[2] = {seconds_at(first, 0), seconds_at(first, first->frames - 1)};
    g_auto(ht_view_set) set = {0};
    if (!gather_views(&set, trial, first, spool, settings, span, error))
        return false;
    ht_error reason;
    g_autoptr(ht_triangulation) all = ht_view_set_triangulate(&set, settings, 1, &reason);
    if (!all) {
        ht_outcome_drop(trial, HT_FATE_LEFT_OUT, "%s", reason.message);
        return true;
    }
    ht_placing *placing = trial->placing;
    g_autoptr(ht_triangulation) places = crop(all, span);
    int analysed = ht_points_find(&first->points, settings->analysed);
    take_clocks(trial, all);
    remark_other_points(trial, places, &first->points, analysed);
    placing->pixel_size = pixel_size(&set, all, analysed);
    *series = take_point(places, analysed, &placing->facts);
    const char *const *names = first->points.is_plain ? NULL : first->points.names;
    g_autoptr(GArray) bones = ht_bones_measure(places, names);
    placing->facts.bone_spread = ht_bones_spread(bones);
    if (!placing->track_name)
        return true;
    GString *csv = g_string_new(NULL);
    ht_triangulation_append(&(ht_triangulation_table){places, names}, 0, places->count, csv);
    return ht_output_write(out_folder, placing->track_name, csv, error);
}

static void explain_view(ht_outcome *trial, int view) {
    const ht_outcome *clip = ht_view_at(trial, view);
    const ht_placed_view *own = &trial->placing->facts.views[view];
    const double *whole = trial->placing->facts.views[0].span_seconds;
    double span[2], frame_seconds = 1 / clip->frames_per_second;
    for (int end = 0; end < 2; end++)
        span[end] = (1 + own->clock.drift) * own->span_seconds[end] + own->clock.offset_seconds;
    if (clip->frames.lost > 0)
        ht_outcome_drop(trial, trial->fate, "%s; view %d (%s) loses the point in %zu of %zu frames",
                        trial->reason, clip->given->view + 1, clip->video, clip->frames.lost,
                        clip->frames.decoded);
    if (span[0] > whole[0] + frame_seconds || span[1] < whole[1] - frame_seconds)
        ht_outcome_drop(trial, trial->fate, "%s; view %d (%s) only runs from %.3f s to %.3f s",
                        trial->reason, clip->given->view + 1, clip->video, span[0], span[1]);
}

void ht_placing_explain(ht_outcome *trial) {
    static const char *const TROUBLES[HT_PLACE_STATUSES] = {
        [HT_PLACE_DISAGREE] = "the views disagree, so check that they follow the same point",
        [HT_PLACE_BEHIND] = "the views' rays meet behind a camera, so check which camera is which",
        [HT_PLACE_PARALLEL] = "the views' rays are too nearly parallel to give a depth",
        [HT_PLACE_OUTSIDE] = "the point is outside what the calibration covers",
    };
    const ht_placement *facts = trial->placing ? &trial->placing->facts : NULL;
    if (!facts || trial->fate != HT_FATE_LEFT_OUT)
        return;
    for (int view = 0; facts->view_count > 1 && view < facts->view_count; view++)
        explain_view(trial, view);
    for (int status = 0; status < HT_PLACE_STATUSES; status++)
        if (TROUBLES[status] && facts->status_counts[status])
            ht_outcome_drop(trial, trial->fate, "%s; in %zu of %zu samples %s", trial->reason,
                            facts->status_counts[status], facts->samples, TROUBLES[status]);
}
