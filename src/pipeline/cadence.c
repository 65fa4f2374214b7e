#include "pipeline/cadence.h"

#include <math.h>

enum {
    /* Whether the pictures this near a trial's ends are repeats depends on frames outside it. */
    UNJUDGED_PICTURES = 6,
    LEAST_MOVING_PICTURES = 5,
};

typedef struct {
    ht_track_row *rows;
    size_t frames, points;
} track;

static ht_track_row *row_at(track self, size_t frame, size_t point) {
    return &self.rows[frame * self.points + point];
}

static double distance(const ht_track_row *a, const ht_track_row *b) {
    return hypot(a->x - b->x, a->y - b->y);
}

static ht_repetition repetition_at(const ht_frame_source *source, track self, size_t frame) {
    int64_t index = row_at(self, frame, 0)->frame, first = row_at(self, 0, 0)->frame;
    int64_t last = first + (int64_t)self.frames - 1;
    int margin = UNJUDGED_PICTURES * (source->info.by_fields ? 2 : 1);
    bool is_judged = (first == 0 || index - first >= margin) &&
                     (last == source->info.frame_count - 1 || last - index >= margin);
    return is_judged ? source->repetition(source, index) : HT_NEW_PICTURE;
}

/* No hand stops dead for one frame of a fast camera, and goes on as before. In mid-flight,
 * the tracker passes such a frame by. */
static bool stutters(const ht_frame_source *source, track self, size_t frame) {
    const double least_rate = 100, least_step_px = 1.5, share = 0.3;
    if (source->info.by_fields || source->info.frames_per_second < least_rate || frame < 2)
        return false;
    for (size_t point = 0; point < self.points; point++) {
        const ht_track_row *earlier = row_at(self, frame - 2, point);
        const ht_track_row *before = earlier + self.points, *row = before + self.points;
        double step = distance(earlier, before), leap = distance(row, row + self.points);
        if (isnan(row->x) && distance(before, row + self.points) >= least_step_px)
            return true;
        if (step >= least_step_px && distance(before, row) < share * step && leap >= step / 2 &&
            distance(earlier, row + self.points) > 0.9 * (step + leap))
            return true;
    }
    return false;
}

/* The points must bear the pictures out. Where they rest, a repeat does no harm. */
static bool pauses(track self, size_t original, size_t frame, size_t following) {
    const double share = 0.2, least_way_px = 1;
    bool moves = false;
    for (size_t point = 0; point < self.points; point++) {
        const ht_track_row *start = row_at(self, original, point);
        double way = distance(start, row_at(self, following, point));
        if (distance(start, row_at(self, frame, point)) > share * MAX(way, least_way_px))
            return false;
        moves |= way >= least_way_px;
    }
    return moves;
}

static void blank_repeats(const ht_frame_source *source, track self) {
    size_t step = source->info.by_fields ? 2 : 1;
    for (size_t frame = step; frame + step < self.frames; frame++) {
        ht_repetition found = repetition_at(source, self, frame);
        if (found == HT_NEW_PICTURE)
            continue;
        size_t original = frame - step, following = frame + step;
        while (original >= step && row_at(self, original, 0)->is_repeat)
            original -= step;
        while (following + step < self.frames &&
               repetition_at(source, self, following) == HT_REPEATED)
            following += step;
        if (found == HT_REPEATED ? !pauses(self, original, frame, following)
                                 : !stutters(source, self, frame))
            continue;
        for (ht_track_row *row = row_at(self, frame, 0); row < row_at(self, frame + 1, 0); row++)
            *row = (ht_track_row){row->frame, row->time_seconds, NAN, NAN, 0, true};
    }
}

/* How far the second field of a picture is along the way to the next picture, from its first: a
 * half if the tag is right, 0 if both were captured at once, minus a half if it came first. */
static double second_field_lead(track self, size_t first_field) {
    const double least_way_px = 1;
    double along = 0, squares = 0;
    size_t moving = 0;
    for (size_t frame = first_field + 2; frame + 2 < self.frames; frame += 2) {
        for (size_t point = 0; point < self.points; point++) {
            const ht_track_row *before = row_at(self, frame - 2, point);
            const ht_track_row *first = row_at(self, frame, point), *second = first + self.points;
            const ht_track_row *after = row_at(self, frame + 2, point);
            double way_x = (after->x - before->x) / 2, way_y = (after->y - before->y) / 2;
            double product = (second->x - first->x) * way_x + (second->y - first->y) * way_y;
            if (isnan(product) || hypot(way_x, way_y) < least_way_px)
                continue;
            along += product;
            squares += way_x * way_x + way_y * way_y;
            moving++;
        }
    }
    return moving >= LEAST_MOVING_PICTURES * self.points ? along / squares : NAN;
}

static void swap_findings(ht_track_row *first, ht_track_row *second) {
    ht_track_row a = *first, b = *second;
    *first = (ht_track_row){a.frame, a.time_seconds, b.x, b.y, b.confidence, b.is_repeat};
    *second = (ht_track_row){b.frame, b.time_seconds, a.x, a.y, a.confidence, a.is_repeat};
}

static void mend_fields(const ht_frame_source *source, track self, const ht_progress *progress) {
    size_t first_field = (size_t)(self.rows->frame % 2);
    double lead = second_field_lead(self, first_field);
    if (!(lead < 0.25))
        return;
    bool at_once = lead > -0.25;
    for (size_t frame = first_field; frame + 1 < self.frames; frame += 2)
        for (size_t point = 0; point < self.points; point++) {
            ht_track_row *first = row_at(self, frame, point), *second = first + self.points;
            if (at_once)
                second->time_seconds = first->time_seconds;
            else
                swap_findings(first, second);
        }
    ht_progress_note(progress, "%s: the movement shows that %s", source->name,
                     at_once ? "each picture's two fields were captured at once, so they are given "
                               "one time; --fields off reads them as one frame"
                             : "the fields are in the opposite order, so their positions are "
                               "swapped; --fields top or bottom sets the order");
}

void ht_cadence_mend(const ht_frame_source *source, GArray *rows, int points,
                     const ht_progress *progress) {
    track self = {(ht_track_row *)rows->data, rows->len / (size_t)points, (size_t)points};
    if (self.frames > 0 && source->repetition)
        blank_repeats(source, self);
    if (self.frames > 0 && source->info.by_fields)
        mend_fields(source, self, progress);
}

void ht_cadence_tell(const ht_frame_source *source, ht_frame_counts counts,
                     const ht_progress *progress) {
    if (source->info.by_fields)
        ht_progress_note(progress,
                         "%s: is interlaced, so each field is a frame, %.6g a second; a player's "
                         "frame N is frame 2N here",
                         source->name, source->info.frames_per_second);
    if (counts.dropped > 0)
        ht_progress_note(
            progress,
            "%s: frames dropped from its usual rate: %zu; the others keep their true times",
            source->name, counts.dropped);
    if (counts.repeated > 0)
        ht_progress_note(progress,
                         "%s: frames that only repeat the one before: %zu; they have the status "
                         "'repeated', and are not analysed",
                         source->name, counts.repeated);
}
