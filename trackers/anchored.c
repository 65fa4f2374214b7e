/* The default tracker. One frame cannot tell a fingertip from like-coloured clutter behind it, so
 * the first guess at its outline may be wrong, and the point is then lost as soon as it moves. In
 * that case the pass starts over with other guesses, and goes on with the one that does best. */
#include "trackers/trail.h"

static const double PATIENCE_SECONDS = 0.05, YOUNG_SIZES = 1.5;

typedef struct {
    ht_trail *trail;
    size_t guess, guesses_tried;
} anchored;

static void *start(const ht_tracker_start *given, G_GNUC_UNUSED ht_error *error) {
    anchored *self = g_new(anchored, 1);
    *self = (anchored){ht_trail_new(given, ht_outline_radii[0]), .guesses_tried = 1};
    return self;
}

/* Takes a new trail to the step that the old one had reached, and gives its sighting there. */
static ht_sighting start_over(anchored *self, size_t guess) {
    ht_trail *old = self->trail;
    ht_history *history = old->start.history;
    self->trail = ht_trail_new(&old->start, ht_outline_radii[guess]);
    self->guess = guess;
    ht_sighting seen = HT_LOST;
    for (int64_t step = 1; step <= old->step; step++) {
        const ht_frame *frame = ht_history_frame(history, step);
        seen = frame ? ht_trail_step(self->trail, frame) : HT_LOST;
        self->trail->step = step;
        ht_history_revise(history, step, seen);
    }
    ht_trail_free(old);
    return seen;
}

static double progress_px(const ht_trail *trail) {
    return ht_pose_distance(trail->certain.pose, ht_target_pose(trail->start.target));
}

static bool has_failed_young(const ht_trail *trail) {
    return trail->senses.seconds_lost > PATIENCE_SECONDS &&
           progress_px(trail) < YOUNG_SIZES * trail->senses.size_px;
}

static ht_sighting try_other_guesses(anchored *self) {
    size_t best = self->guess;
    double best_px = progress_px(self->trail);
    while (self->guesses_tried < G_N_ELEMENTS(ht_outline_radii)) {
        ht_sighting seen = start_over(self, self->guesses_tried++);
        /* Barely further is no better: a real obstacle stops every guess at about one place. */
        if (progress_px(self->trail) < best_px + self->trail->senses.size_px / 4)
            continue;
        if (!self->trail->is_lost)
            return seen;
        best = self->guess;
        best_px = progress_px(self->trail);
    }
    return best == self->guess ? HT_LOST : start_over(self, best);
}

static ht_sighting step(void *tracker, const ht_frame *frame) {
    anchored *self = tracker;
    ht_sighting seen = ht_trail_step(self->trail, frame);
    if (has_failed_young(self->trail) && self->guesses_tried < G_N_ELEMENTS(ht_outline_radii))
        seen = try_other_guesses(self);
    self->trail->start.history->settled_step = self->trail->certain.step;
    return seen;
}

static void finish(void *tracker) {
    anchored *self = tracker;
    ht_trail_free(self->trail);
    g_free(self);
}

const ht_tracker_type ht_tracker_anchored = {
    {"anchored", "the correlation filter, then a fine stage tied to the first frame; searches "
                 "again after a loss"},
    start,
    step,
    .free = finish};
