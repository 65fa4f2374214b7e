/* A match counts if it is good, and clearly better than the next. Fingertips resemble each other,
 * so of several points the clearest goes first, and the others are sought where it says they should
 * be.
 */
#include "trackers/likeness.h"

#include "trackers/look.h"
#include "trackers/target.h"

static const double LEAST_SCORE = 0.65, LEAST_LEAD = 0.1, USUAL_PLACE_WORTH = 0.15;
static const double USUAL_SIZES = 1.5, ASTRAY_SIZES = 3;
/* How far a point may be from its place in the example's layout: in target sizes, plus a share of
 * its distance from the clearest point. */
static const double LAYOUT_SIZES = 0.5, LAYOUT_SHARE = 0.5;
static const double MOVING_SIZES = 2, STILL_SIZES = 0.5;

struct ht_likeness {
    int count;
    ht_look *looks[HT_MOST_POINTS];
    double short_side_px;
};

ht_likeness *ht_likeness_learn(ht_frame_source *example, const ht_track_request *request,
                               const ht_tracker_settings *settings, ht_error *error) {
    /* Tracking the one frame makes all the checks of the request, with their messages. */
    ht_track_request one = *request;
    one.start_frame = one.end_frame = MAX(request->start_frame, request->point_frame);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    if (!ht_track(example, &one, settings, NULL, rows, error) || !example->seek(example, 0, error))
        return NULL;
    g_autoptr(ht_reel) reel = ht_reel_new(example);
    ht_tracker_start start = {.clip = &example->info, .settings = settings};
    if (!ht_reel_get(reel, one.start_frame, &start.frame, error))
        return NULL;
    ht_reel_pin(reel, start.frame);
    start.scene = start.frame;
    int64_t last = MIN(example->info.frame_count - 1, ht_request_last_frame(request));
    if (last - one.start_frame < one.start_frame - request->start_frame)
        last = request->start_frame;
    ht_likeness *self = g_new(ht_likeness, 1);
    *self = (ht_likeness){request->point_count,
                          .short_side_px = MIN(example->info.width, example->info.height)};
    for (int point = 0; point < self->count; point++) {
        start.target = ht_target_of(request->points[point], &example->info);
        self->looks[point] = ht_look_learn(start, reel, last);
    }
    return self;
}

void ht_likeness_free(ht_likeness *likeness) {
    for (int point = 0; likeness && point < likeness->count; point++)
        ht_look_free(likeness->looks[point]);
    g_free(likeness);
}

/* The places that one point might be. */
typedef struct {
    const ht_look *look;
    GArray *places;
    ht_pose usual; /* where it was in the example */
} choice;

static ht_resemblance ranked(const GArray *places, guint rank) {
    return rank < places->len ? g_array_index(places, ht_resemblance, rank) : (ht_resemblance){0};
}

static double sizes_from_usual(const choice *among, guint rank) {
    return ht_pose_distance(ranked(among->places, rank).pose, among->usual) /
           (ht_target_size(among->look->target) * among->usual.scale);
}

/* Lying where the example's point did makes a place a stronger rival, but never a better match. */
static ht_resemblance strongest_rival(const choice *among) {
    bool is_astray = sizes_from_usual(among, 0) > ASTRAY_SIZES;
    ht_resemblance strongest = {0};
    for (guint rank = 1; rank < among->places->len; rank++) {
        ht_resemblance rival = ranked(among->places, rank);
        if (is_astray && sizes_from_usual(among, rank) < USUAL_SIZES)
            rival.score += USUAL_PLACE_WORTH;
        if (rival.score > strongest.score)
            strongest = rival;
    }
    return strongest;
}

/* Below 0 if the best place will not do. */
static double clearness(const choice *among) {
    double best = ranked(among->places, 0).score;
    return MIN(best - LEAST_SCORE, best - strongest_rival(among).score - LEAST_LEAD);
}

static bool has_moved(const ht_look *look) {
    return look->travel_px > MOVING_SIZES * ht_target_size(look->target);
}

/* Until it is first lost, after which the tracker may have found something else. */
static bool stands_still(const ht_look *look, const GArray *rows, int point, int count) {
    const ht_track_row *first = &g_array_index(rows, ht_track_row, point);
    for (guint i = (guint)point; i < rows->len; i += (guint)count) {
        const ht_track_row *row = &g_array_index(rows, ht_track_row, i);
        if (hypot(row->x - first->x, row->y - first->y) >
            STILL_SIZES * ht_target_size(look->target))
            return false;
        if (isnan(row->x) && !row->is_repeat)
            break;
    }
    return true;
}

static ht_start_point moved_to(ht_start_point point, ht_pose pose) {
    return (ht_start_point){
        point.name,  pose.x, pose.y, point.width * pose.scale, point.height * pose.scale,
        point.is_box};
}

/* Tracks all the serious places at once, with the cheapest tracker. If the clip cannot be read, the
 * tracking proper tells. */
static void drop_scenery(choice *among, ht_frame_source *source, ht_track_request request) {
    request.point_count = 0;
    while (request.point_count < HT_MOST_POINTS &&
           ranked(among->places, (guint)request.point_count).score > LEAST_SCORE - LEAST_LEAD) {
        ht_pose pose = ranked(among->places, (guint)request.point_count).pose;
        ht_target target = among->look->target;
        request.points[request.point_count++] =
            (ht_start_point){NULL, pose.x, pose.y, target.width, target.height, target.is_box};
    }
    ht_tracker_settings settings = ht_tracker_defaults();
    settings.tracker = ht_tracker_kcf.choice.name;
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    ht_error told_later;
    if (!source->seek(source, 0, &told_later) ||
        !ht_track(source, &request, &settings, NULL, rows, &told_later))
        return;
    const ht_track_row *last = &g_array_index(rows, ht_track_row, rows->len - request.point_count);
    for (int i = request.point_count - 1; i >= 0; i--) {
        /* What is lost may have been covered, or have left too fast to follow. */
        bool may_have_left = isnan(last[i].x) && sizes_from_usual(among, (guint)i) < USUAL_SIZES;
        if (!may_have_left && stands_still(among->look, rows, i, request.point_count))
            g_array_remove_index(among->places, (guint)i);
    }
}

static bool take_best(choice *among, ht_frame_source *source, ht_track_request *request, int index,
                      ht_error *error) {
    if (clearness(among) < 0 && ranked(among->places, 0).score >= LEAST_SCORE &&
        has_moved(among->look))
        drop_scenery(among, source, *request);
    ht_start_point *point = &request->points[index];
    ht_resemblance best = ranked(among->places, 0), next = strongest_rival(among);
    const char *name = point->name ? point->name : "the point";
    if (best.score < LEAST_SCORE)
        return ht_fail(error,
                       "nothing looks enough like %s (%.0f%% alike at best; %.0f%% is needed)",
                       name, floor(100 * MAX(best.score, 0)), 100 * LEAST_SCORE);
    if (clearness(among) < 0)
        return ht_fail(error, "two places look like %s: %.0f,%.0f and %.0f,%.0f", name, best.pose.x,
                       best.pose.y, next.pose.x, next.pose.y);
    *point = moved_to(*point, best.pose);
    return true;
}

static void keep_in_layout(GArray *places, ht_target target, ht_target anchor, ht_pose found) {
    ht_pose expected =
        ht_view_shift(&(ht_view){.pitch_px = 1}, found, target.x - anchor.x, target.y - anchor.y);
    double reach_px = LAYOUT_SIZES * ht_target_size(target) * found.scale +
                      LAYOUT_SHARE * ht_pose_distance(expected, found);
    for (guint i = places->len; i-- > 0;) {
        ht_pose pose = ranked(places, i).pose;
        if (ht_pose_distance(pose, expected) > reach_px ||
            ht_pose_distance(pose, found) < ht_pose_distance(pose, expected))
            g_array_remove_index(places, i);
    }
}

bool ht_likeness_find(ht_likeness *likeness, ht_frame_source *source, ht_track_request *request,
                      ht_error *error) {
    g_autoptr(ht_frame) frame = NULL;
    if (!source->seek(source, request->start_frame, error) || !source->next(source, &frame, error))
        return false;
    g_autoptr(GPtrArray) owner = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    double scale = MIN(source->info.width, source->info.height) / likeness->short_side_px;
    choice choices[HT_MOST_POINTS] = {0};
    int clearest = 0;
    for (int point = 0; point < likeness->count; point++) {
        ht_look *look = likeness->looks[point];
        ht_pose usual = {scale * look->target.x, scale * look->target.y, .scale = scale};
        choices[point] = (choice){look, ht_look_search(look, frame, &source->info, usual), usual};
        g_ptr_array_add(owner, choices[point].places);
        if (clearness(&choices[point]) > clearness(&choices[clearest]))
            clearest = point;
    }
    if (!take_best(&choices[clearest], source, request, clearest, error))
        return false;
    for (int point = 0; point < likeness->count; point++) {
        if (point == clearest)
            continue;
        keep_in_layout(choices[point].places, choices[point].look->target,
                       choices[clearest].look->target, ranked(choices[clearest].places, 0).pose);
        if (!take_best(&choices[point], source, request, point, error))
            return false;
    }
    return true;
}

bool ht_likeness_check_track(const ht_likeness *likeness, const GArray *rows, ht_error *error) {
    for (int point = 0; point < likeness->count; point++) {
        const ht_look *look = likeness->looks[point];
        const ht_track_row *first = &g_array_index(rows, ht_track_row, point);
        if (has_moved(look) && stands_still(look, rows, point, likeness->count))
            return ht_fail(error, "the best match, at %.0f,%.0f, is not seen to move", first->x,
                           first->y);
    }
    return true;
}
