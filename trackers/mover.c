/* In the start frame the fingertip cannot be told from its background, and once it leaves, the hand
 * covers its place. So it is made out in several later frames, where it covers known background,
 * and tracked back from one of them. That track must meet other sightings too, and hardly any may
 * lie ahead of it. */
#include "trackers/mover.h"

#include "core/order.h"
#include "trackers/target.h"
#include "trackers/tip.h"

static const char REMEDY[] = "give a start point in place of --start motion";
/* No whole number of periods of mains flicker, which would hide a lamp's flickering. */
static const double LOOK_INTERVAL_SECONDS = 0.0135;
static const double LEAST_TRAVEL_SIZES = 1, AHEAD_SIZES = 0.25, LEAST_CONFIDENCE = 0.5,
                    RADIUS_TOLERANCE = 0.25;
enum {
    FIRST_SIGHTINGS = 8,
    MOST_SIGHTINGS = 128,
    LEAST_AGREEING = 4,
    AGREEING_PER_CONTRARY = 5,
    SEEDS_PER_ROUND = 2,
};

typedef struct {
    ht_tip tip;
    ht_origin origin;
    int frame;
    bool was_tried;
} sighting;

typedef struct {
    ht_frame_source *source;
    int first, last, next;
    double size_px, looked_seconds;
    ht_change change;
    ht_origin origin;
    sighting sightings[MOST_SIGHTINGS];
    int count;
    bool has_ended, was_lost_at_start;
} search;

static void search_clear(search *self) {
    ht_change_clear(&self->change);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(search, search_clear)

static bool look(search *self, const ht_frame *frame, ht_error *error) {
    self->looked_seconds = frame->time_seconds;
    if (frame->index == self->first) {
        ht_change_init(&self->change, frame, &self->source->info);
        return true;
    }
    ht_change_look(&self->change, frame);
    if (ht_change_is_camera(&self->change))
        return ht_fail(error, "%s: the camera moves, or most of the picture does (by frame %d); %s",
                       self->source->name, (int)frame->index, REMEDY);
    sighting *seen = &self->sightings[self->count];
    seen->frame = (int)frame->index;
    bool found = ht_tip_find(&self->change, self->size_px, &self->origin, &seen->tip);
    seen->origin = self->origin;
    self->count += found && (self->count > 0 || seen->tip.is_round);
    return true;
}

static bool gather(search *self, int wanted, ht_error *error) {
    if (!self->source->seek(self->source, self->next, error))
        return false;
    while (self->count < wanted && !self->has_ended) {
        g_autoptr(ht_frame) frame = NULL;
        if (!self->source->next(self->source, &frame, error))
            return false;
        if (frame && frame->time_seconds >= self->looked_seconds + LOOK_INTERVAL_SECONDS &&
            !look(self, frame, error))
            return false;
        self->has_ended = !frame || self->next++ >= self->last;
    }
    return true;
}

/* Only the later sightings are judged: the first may be of a twitch, or of something else. */
static int first_judged(const search *self) {
    return CLAMP(self->count - FIRST_SIGHTINGS, 0, self->count / 2);
}

/* The clearest of those of the usual width, which a tip that is only partly out has not. */
static sighting *choose_seed(search *self) {
    double radii[MOST_SIGHTINGS];
    size_t count = 0;
    for (int i = first_judged(self); i < self->count; i++)
        if (self->sightings[i].tip.is_round)
            radii[count++] = self->sightings[i].tip.radius;
    double usual = ht_quantile(radii, count, 0.5);
    sighting *best = NULL;
    for (sighting *seen = self->sightings + first_judged(self);
         seen < self->sightings + self->count; seen++)
        if (seen->tip.is_round && !seen->was_tried &&
            fabs(seen->tip.radius / usual - 1) <= RADIUS_TOLERANCE &&
            (!best || seen->tip.contrast > best->tip.contrast))
            best = seen;
    return best;
}

static int frame_showing(const search *self, const sighting *seen) {
    return seen->tip.has_left ? self->first : seen->frame;
}

static bool is_borne_out(const search *self, const ht_track_row *rows) {
    int agreeing = 0, contrary = 0;
    double travel_px = 0;
    for (const sighting *seen = self->sightings + first_judged(self);
         seen < self->sightings + self->count; seen++) {
        const ht_track_row *there = &rows[frame_showing(self, seen) - self->first];
        const ht_track_row *then = &rows[seen->frame - self->first];
        contrary += hypot(seen->tip.x - seen->origin.x, seen->tip.y - seen->origin.y) >
                    hypot(there->x - seen->origin.x, there->y - seen->origin.y) +
                        AHEAD_SIZES * self->size_px;
        if (!seen->tip.is_round ||
            !(hypot(there->x - seen->tip.x, there->y - seen->tip.y) < seen->tip.radius))
            continue;
        agreeing++;
        travel_px = fmax(travel_px, hypot(then->x - rows->x, then->y - rows->y));
    }
    return agreeing >= LEAST_AGREEING && 2 * agreeing >= self->count - first_judged(self) &&
           agreeing >= AGREEING_PER_CONTRARY * contrary &&
           travel_px >= LEAST_TRAVEL_SIZES * self->size_px;
}

/* Leaves `point` as it is if the seed comes to nothing. */
static bool try_seed(search *self, sighting *seed, ht_start_point *point, ht_error *error) {
    seed->was_tried = true;
    ht_track_request request = {.point_count = 1,
                                .points = {{.x = seed->tip.x, .y = seed->tip.y}},
                                .start_frame = self->first,
                                .end_frame = self->sightings[self->count - 1].frame,
                                .point_frame = frame_showing(self, seed)};
    ht_tracker_settings settings = ht_tracker_defaults();
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(ht_track_row));
    if (!self->source->seek(self->source, 0, error) ||
        !ht_track(self->source, &request, &settings, NULL, rows, error))
        return false;
    const ht_track_row *start = &g_array_index(rows, ht_track_row, 0);
    if ((int)rows->len <= request.end_frame - self->first || !is_borne_out(self, start))
        return true;
    if (start->confidence >= LEAST_CONFIDENCE)
        *point = (ht_start_point){.x = start->x, .y = start->y};
    else
        self->was_lost_at_start = true;
    return true;
}

static bool fail_search(const search *self, ht_error *error) {
    const char *name = self->source->name;
    if (!self->origin.is_known)
        return ht_fail(error, "%s: nothing moves; check the start and end frames, or %s", name,
                       REMEDY);
    if (self->was_lost_at_start)
        return ht_fail(error,
                       "%s: the tip that moves cannot be followed back to frame %d; start at a "
                       "frame where it is in clear view, or %s",
                       name, self->first, REMEDY);
    return ht_fail(error, "%s: no fingertip can be made out in what moves; %s", name, REMEDY);
}

bool ht_mover_find(ht_frame_source *source, const ht_track_request *request, ht_start_point *point,
                   ht_error *error) {
    int last = (int)MIN(source->info.frame_count - 1, ht_request_last_frame(request));
    g_auto(search) self = {source,
                           request->start_frame,
                           last,
                           request->start_frame,
                           ht_default_target_px(&source->info),
                           .looked_seconds = -INFINITY};
    point->x = NAN;
    for (int wanted = FIRST_SIGHTINGS; wanted <= MOST_SIGHTINGS && !self.has_ended; wanted *= 2) {
        if (!gather(&self, wanted, error))
            return false;
        for (int i = 0; i < SEEDS_PER_ROUND && self.count >= LEAST_AGREEING; i++) {
            sighting *seed = choose_seed(&self);
            if (seed && !try_seed(&self, seed, point, error))
                return false;
            if (!isnan(point->x))
                return true;
        }
    }
    return fail_search(&self, error);
}
