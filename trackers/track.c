/* Takes a tracker for each point through the clip: backward from the frame where the points are
 * given, if the track starts before it, and then forward. */
#include "trackers/track.h"

#include "trackers/tracker.h"

enum {
    SMALLEST_BOX_PX = 4
};

typedef struct {
    const ht_frame_source *source;
    const ht_tracker_settings *settings;
    const ht_progress *progress;
    ht_reel *reel;
    const ht_frame *given_frame;
    int point_count;
    ht_target targets[HT_MOST_POINTS];
    size_t frames_done, frame_total;
} job;

typedef struct {
    const ht_tracker_type *type;
    int count;
    void *trackers[HT_MOST_POINTS];
    ht_history histories[HT_MOST_POINTS];
} pass;

static void pass_clear(pass *self) {
    for (int point = 0; point < self->count; point++) {
        self->type->free(self->trackers[point]);
        g_array_unref(self->histories[point].rows);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pass, pass_clear)

/* A fingertip with some surroundings, in footage that frames an arm's reach. */
static double default_size_px(const ht_clip_info *clip) {
    double short_side = MIN(clip->width, clip->height);
    return MAX(0.08 * short_side, MIN(48, short_side / 4));
}

static bool find_target(const ht_frame_source *source, ht_start_point point, ht_target *target,
                        ht_error *error) {
    const ht_clip_info *clip = &source->info;
    bool is_box = point.is_box;
    if (is_box && (MIN(point.width, point.height) < SMALLEST_BOX_PX || point.width > clip->width ||
                   point.height > clip->height))
        return ht_fail(error,
                       "%s: the box is %g by %g pixels; give one of at least %d pixels a side that "
                       "fits the %dx%d picture",
                       source->name, point.width, point.height, SMALLEST_BOX_PX, clip->width,
                       clip->height);
    if (!ht_clip_contains(clip, point.x, point.y))
        return ht_fail(error,
                       "%s: the %s %g,%g is outside the %dx%d picture; give it in pixels from the "
                       "top left corner",
                       source->name, is_box ? "box's centre" : "point", point.x, point.y,
                       clip->width, clip->height);
    double size = default_size_px(clip);
    *target = (ht_target){point.x, point.y, is_box ? point.width : size,
                          is_box ? point.height : size, is_box};
    return true;
}

static void add_row(ht_history *history, const ht_frame *frame) {
    ht_track_row row = {frame->index, frame->time_seconds, NAN, NAN, 0};
    g_array_append_val(history->rows, row);
}

static bool start_pass(const job *work, pass *self, ht_error *error) {
    self->type = ht_tracker_type_of(work->settings);
    for (int point = 0; point < work->point_count; point++) {
        ht_history *history = &self->histories[point];
        *history = (ht_history){work->reel, .settled_step = INT64_MAX};
        ht_tracker_start start = {work->given_frame, &work->source->info, work->settings,
                                  work->targets[point], history};
        if (!(self->trackers[point] = self->type->start(&start, error)))
            return false;
        self->count++;
        history->rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
        add_row(history, start.frame);
        ht_history_revise(history, 0, (ht_sighting){start.target.x, start.target.y, 1});
    }
    return true;
}

static bool run_pass(job *work, pass *self, int64_t last_index, ht_error *error) {
    int64_t origin = work->given_frame->index, direction = last_index < origin ? -1 : 1;
    for (int64_t step = 1; step <= direction * (last_index - origin); step++) {
        int64_t index = origin + direction * step, settled = step;
        for (int point = 0; point < self->count; point++) {
            /* Fetched for each point, as the tracker before may have gone back in its history. */
            const ht_frame *frame = NULL;
            if (!ht_reel_get(work->reel, index, &frame, error))
                return false;
            if (!frame)
                return true;
            add_row(&self->histories[point], frame);
            ht_history_revise(&self->histories[point], step,
                              self->type->step(self->trackers[point], frame));
            settled = MIN(settled, self->histories[point].settled_step);
        }
        if (direction > 0)
            ht_reel_forget_before(work->reel, origin + settled);
        ht_progress_step(work->progress, "tracking", ++work->frames_done, work->frame_total);
    }
    return true;
}

/* Appends the rows in the order of time. The backward pass leaves the given frame to the other. */
static bool track_to(job *work, int64_t last_index, GArray *rows, ht_error *error) {
    g_auto(pass) self = {0};
    if (!start_pass(work, &self, error))
        return false;
    bool intact = run_pass(work, &self, last_index, error);
    bool backward = last_index < work->given_frame->index;
    guint steps = self.histories[self.count - 1].rows->len;
    for (guint i = 0; i < steps - backward; i++)
        for (int point = 0; point < self.count; point++)
            g_array_append_val(rows, g_array_index(self.histories[point].rows, ht_track_row,
                                                   backward ? steps - 1 - i : i));
    return intact;
}

static bool check_request(const ht_frame_source *source, const ht_track_request *request,
                          int64_t given, int64_t last, ht_error *error) {
    if (request->point_count == 0)
        return ht_fail_usage(error,
                             "%s: say what to follow, with --point X,Y or --box X,Y,W,H (pixels "
                             "from the top left of its %d x %d picture)",
                             source->name, source->info.width, source->info.height);
    if (last < request->start_frame)
        return ht_fail_usage(error, "%s: the end frame, %d, is before the start frame; swap them",
                             source->name, request->end_frame);
    if (given < request->start_frame || given > last)
        return ht_fail_usage(error,
                             "%s: the point frame, %d, must lie from the start frame to the "
                             "end frame",
                             source->name, request->point_frame);
    return true;
}

bool ht_track(ht_frame_source *source, const ht_track_request *request,
              const ht_tracker_settings *settings, const ht_progress *progress, GArray *rows,
              ht_error *error) {
    int64_t first = request->start_frame;
    int64_t given = request->point_frame < 0 ? first : request->point_frame;
    int64_t last = request->end_frame < 0 ? INT64_MAX : request->end_frame;
    if (!check_request(source, request, given, last, error))
        return false;
    g_autoptr(ht_reel) reel = ht_reel_new(source);
    job work = {source,
                settings,
                progress,
                reel,
                .point_count = request->point_count,
                .frame_total = (size_t)MAX(0, MIN(last, source->info.frame_count - 1) - first)};
    for (int point = 0; point < request->point_count; point++)
        if (!find_target(source, request->points[point], &work.targets[point], error))
            return false;

    if (!ht_reel_get(reel, given, &work.given_frame, error))
        return false;
    if (!work.given_frame)
        return ht_fail(error, "%s: has no frame %d; 'handtrace probe' counts its frames",
                       source->name, (int)given);
    ht_reel_pin(reel, work.given_frame);
    return (first == given || track_to(&work, first, rows, error)) &&
           track_to(&work, last, rows, error);
}
