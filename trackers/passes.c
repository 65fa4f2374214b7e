/* Takes a tracker for each point through the clip: backward from the frame where the points are
 * given, if the track starts before it, and then forward. */
#include "trackers/passes.h"

#include "trackers/target.h"

enum {
    SMALLEST_BOX_PX = 4
};

typedef struct {
    const ht_passage *passage;
    ht_target targets[HT_MOST_POINTS];
    size_t frames_done;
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

static bool check_point(const ht_clip_info *clip, ht_start_point point, ht_error *error) {
    bool is_box = point.is_box;
    if (is_box && (MIN(point.width, point.height) < SMALLEST_BOX_PX || point.width > clip->width ||
                   point.height > clip->height))
        return ht_fail(error,
                       "the box is %g by %g pixels; give one of at least %d pixels a side that "
                       "fits the %dx%d picture",
                       point.width, point.height, SMALLEST_BOX_PX, clip->width, clip->height);
    if (!ht_clip_contains(clip, point.x, point.y))
        return ht_fail(error,
                       "the %s %g,%g is outside the %dx%d picture; give it in pixels from the "
                       "top left corner",
                       is_box ? "box's centre" : "point", point.x, point.y, clip->width,
                       clip->height);
    return true;
}

bool ht_track_check_point(const ht_frame_source *source, ht_start_point point, ht_error *error) {
    if (check_point(&source->info, point, error))
        return true;
    if (point.name)
        ht_error_prefix(error, "%s", point.name);
    ht_error_prefix(error, "%s", source->name);
    return false;
}

static bool start_pass(const job *work, pass *self, ht_error *error) {
    const ht_passage *passage = work->passage;
    self->type = passage->type;
    for (int point = 0; point < passage->request->point_count; point++) {
        ht_history *history = &self->histories[point];
        *history = (ht_history){passage->reel, .settled_step = INT64_MAX};
        ht_tracker_start start = {passage->given_frame,   passage->given_frame,
                                  &passage->source->info, passage->settings,
                                  work->targets[point],   history,
                                  passage->pyramid};
        if (!(self->trackers[point] = self->type->start(&start, error))) {
            ht_error_prefix(error, "%s", passage->source->name);
            return false;
        }
        self->count++;
        history->rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
        ht_history_add(history, start.frame);
        ht_history_revise(history, 0, (ht_sighting){start.target.x, start.target.y, 1});
    }
    return true;
}

static bool run_pass(job *work, pass *self, int64_t last_index, ht_error *error) {
    const ht_passage *passage = work->passage;
    int64_t origin = passage->given_frame->index, direction = last_index < origin ? -1 : 1;
    for (int64_t step = 1; step <= direction * (last_index - origin); step++) {
        int64_t index = origin + direction * step, settled = step;
        for (int point = 0; point < self->count; point++) {
            /* Fetched for each point, as the tracker before may have gone back in its history. */
            const ht_frame *frame = NULL;
            if (!ht_reel_get(passage->reel, index, &frame, error))
                return false;
            if (!frame)
                return true;
            ht_history_add(&self->histories[point], frame);
            ht_history_revise(&self->histories[point], step,
                              self->type->step(self->trackers[point], frame));
            settled = MIN(settled, self->histories[point].settled_step);
        }
        if (direction > 0)
            ht_reel_forget_before(passage->reel, origin + settled);
        ht_progress_step(passage->progress, "tracking", ++work->frames_done, passage->frame_total);
    }
    return true;
}

/* Appends the rows in the order of time. The backward pass leaves the given frame to the other. */
static bool track_to(job *work, int64_t last_index, GArray *rows, ht_error *error) {
    g_auto(pass) self = {0};
    if (!start_pass(work, &self, error))
        return false;
    bool intact = run_pass(work, &self, last_index, error);
    bool backward = last_index < work->passage->given_frame->index;
    guint steps = self.histories[self.count - 1].rows->len;
    for (guint i = 0; i < steps - backward; i++)
        for (int point = 0; point < self.count; point++)
            g_array_append_val(rows, g_array_index(self.histories[point].rows, ht_track_row,
                                                   backward ? steps - 1 - i : i));
    return intact;
}

bool ht_track_points(const ht_passage *passage, GArray *rows, ht_error *error) {
    const ht_track_request *request = passage->request;
    job work = {passage, .frames_done = 0};
    for (int point = 0; point < request->point_count; point++) {
        if (!ht_track_check_point(passage->source, request->points[point], error))
            return false;
        work.targets[point] = ht_target_of(request->points[point], &passage->source->info);
    }
    bool is_whole = request->start_frame == passage->given_frame->index ||
                    track_to(&work, request->start_frame, rows, error);
    /* Damage on the way back is no reason to give up the rest. */
    ht_error second_error;
    return track_to(&work, passage->last_index, rows, is_whole ? error : &second_error) && is_whole;
}
