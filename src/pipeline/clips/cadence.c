/* A hand cannot stop dead and then go on as before, so a track that does has met repeated pictures.
 * They are of two kinds. One stands in for a frame that was missed: the hand then leaps, and the
 * other frames' times are right. The other was put in to raise the rate: the hand does not leap,
 * and the other frames were in truth evenly spaced. */
#include "pipeline/clips/cadence.h"

#include "core/order.h"

#include <math.h>

enum {
    /* Whether the pictures this near a trial's ends are repeats depends on frames outside it. */
    UNJUDGED_PICTURES = 6,
    LONGEST_STUTTER = 4,
    NEAR_FRAMES = 12,
};

/* A codec makes slower movement stutter by itself. */
static const double LEAST_STEP_PX = 1.5;

typedef struct {
    const ht_frame_source *source;
    ht_track_row *rows;
    size_t frames, points;
} track;

/* Frames in which the points stand where they stood in the frame before. */
typedef struct {
    size_t first, count;
    double step, leap, next_step; /* before it, across it and after it, in pixels */
    bool is_abrupt;
} halt;

static ht_track_row *row_at(track self, size_t frame) {
    return &self.rows[frame * self.points];
}

/* How far the point that moved most has moved; NaN if none is seen in both frames. */
static double distance(track self, size_t first, size_t second) {
    double most = NAN;
    for (size_t point = 0; second < self.frames && point < self.points; point++) {
        const ht_track_row *a = row_at(self, first) + point, *b = row_at(self, second) + point;
        most = fmax(most, hypot(a->x - b->x, a->y - b->y));
    }
    return most;
}

static ht_repetition repetition_at(track self, size_t frame) {
    const ht_clip_info *clip = &self.source->info;
    int64_t index = row_at(self, frame)->frame, first = self.rows->frame;
    int64_t last = first + (int64_t)self.frames - 1;
    int margin = UNJUDGED_PICTURES * (clip->by_fields ? 2 : 1);
    bool is_judged = (first == 0 || index - first >= margin) &&
                     (last == clip->frame_count - 1 || last - index >= margin);
    return is_judged ? self.source->repetition(self.source, index) : HT_NEW_PICTURE;
}

/* In mid-flight, the tracker passes a repeated picture by as lost. */
static size_t frames_standing(track self, size_t original, double step) {
    const double share = 0.15, noise_px = 0.15;
    size_t end = original + 1;
    for (; end < self.frames; end++) {
        double moved = distance(self, original, end);
        if (isnan(moved) ? repetition_at(self, end) == HT_NEW_PICTURE
                         : moved > share * step + noise_px)
            break;
    }
    return end - original - 1;
}

static halt measure_halt(track self, size_t earlier, size_t original) {
    halt found = {original + 1, .step = distance(self, earlier, original)};
    if (!(found.step >= LEAST_STEP_PX / 2))
        return found;
    found.count = frames_standing(self, original, found.step);
    size_t following = found.first + found.count;
    found.leap = distance(self, original, following);
    if (found.count == 0 || isnan(found.leap))
        return (halt){0};
    size_t next =
        following + 1 + frames_standing(self, following, found.leap / (found.count + 1.0));
    found.next_step =
        distance(self, following, next - following > LONGEST_STUTTER + 1 ? following + 1 : next);
    found.is_abrupt = MIN(found.step, found.leap) >= LEAST_STEP_PX &&
                      found.leap > 0.4 * found.step &&
                      distance(self, earlier, following) > 0.8 * (found.step + found.leap);
    return found;
}

static GArray *find_halts(track self) {
    GArray *halts = g_array_new(FALSE, FALSE, sizeof(halt));
    for (size_t earlier = 0, original = 1; original + 2 < self.frames;) {
        halt found = measure_halt(self, earlier, original);
        if (found.count > 0)
            g_array_append_val(halts, found);
        earlier = original;
        original += found.count + 1;
    }
    return halts;
}

static bool has_abrupt_neighbour(const GArray *halts, guint index) {
    const halt *own = &g_array_index(halts, halt, index);
    return (index > 0 && own[-1].is_abrupt && own->first - own[-1].first <= NEAR_FRAMES) ||
           (index + 1 < halts->len && own[1].is_abrupt && own[1].first - own->first <= NEAR_FRAMES);
}

/* The slower the camera, the more it takes to rule out a true pause. */
static bool is_repeat(track self, const GArray *halts, guint index) {
    const double slow_rate = 20, fast_rate = 100;
    const halt *own = &g_array_index(halts, halt, index);
    double rate = self.source->info.frames_per_second;
    ht_repetition pictures = repetition_at(self, own->first);
    bool is_short = own->count <= LONGEST_STUTTER;
    bool was_passed_by = isnan(distance(self, own->first, own->first));
    if (is_short && own->leap >= 1 && (pictures == HT_REPEATED || was_passed_by))
        return true;
    if (!own->is_abrupt || rate < slow_rate)
        return false;
    return (own->leap > 1.5 * own->next_step && own->leap > 0.7 * own->step) ||
           (is_short && (rate >= fast_rate || has_abrupt_neighbour(halts, index)));
}

static void blank(track self, size_t frame) {
    for (ht_track_row *row = row_at(self, frame); row < row_at(self, frame + 1); row++)
        *row = (ht_track_row){row->frame, row->time_seconds, NAN, NAN, 0, true};
}

/* A repeated interlaced picture takes the points back by a field. */
static void blank_repeated_pictures(track self) {
    for (size_t frame = self.frames - 2; frame-- > 2;) {
        double way = distance(self, frame - 2, frame - 1);
        if (repetition_at(self, frame) == HT_REPEATED && !(way < LEAST_STEP_PX / 2) &&
            distance(self, frame - 2, frame) < 0.2 * way)
            blank(self, frame);
    }
}

static bool were_put_in(const GArray *repeats) {
    int votes = 0;
    for (guint i = 0; i < repeats->len; i++) {
        const halt *own = &g_array_index(repeats, halt, i);
        double usual = (own->step + own->next_step) / 2;
        if (usual >= LEAST_STEP_PX)
            votes += own->leap < (1 + 0.5 * (double)own->count) * usual ? 1 : -1;
    }
    return votes > 0;
}

static void set_time(track self, size_t frame, double seconds) {
    for (size_t point = 0; point < self.points; point++)
        row_at(self, frame)[point].time_seconds = seconds;
}

/* Spaces the new pictures among frames `first` to `last` by `step_seconds`, about their mean time.
 * Changes nothing if that would disturb the order of the times. */
static void space_evenly(track self, size_t first, size_t last, double step_seconds) {
    double sum = 0, count = 0;
    for (size_t frame = first; frame <= last; frame++)
        if (!row_at(self, frame)->is_repeat)
            sum += row_at(self, frame)->time_seconds - step_seconds * count++;
    double start = sum / count, shown = -1, copies = 0;
    if ((first > 0 && start <= row_at(self, first - 1)->time_seconds) ||
        (last + 1 < self.frames &&
         start + step_seconds * (count - 0.9) >= row_at(self, last + 1)->time_seconds))
        return;
    for (size_t frame = first; frame <= last; frame++) {
        copies = row_at(self, frame)->is_repeat ? copies + 1 : 0;
        shown += copies == 0;
        set_time(self, frame, start + step_seconds * (shown + copies / (copies + 1)));
    }
}

/* Repeats `from` to `to` come at a steady beat, which is taken to go on for one more each way. */
static void retime_chain(track self, const halt *from, const halt *to, size_t least_frame) {
    size_t copies = 0, beats = (size_t)(to - from);
    for (const halt *each = from + 1; each <= to; each++)
        copies += each->count;
    size_t span = to->first + to->count - from->first - from->count;
    /* A lone repeat does not tell its beat, but no other was seen near it. */
    size_t fresh = beats ? MAX((span - copies) / beats, 1) : NEAR_FRAMES;
    double stretch = beats ? (double)span / (double)(span - copies) : 1 + 1.0 / (double)fresh;
    size_t first = MAX(from->first - MIN(fresh, from->first), least_frame);
    size_t last = MIN(to->first + to->count + fresh, self.frames) - 1;
    while (row_at(self, first)->is_repeat && first < last)
        first++;
    while (row_at(self, last)->is_repeat && first < last)
        last--;
    if (first < last)
        space_evenly(self, first, last, stretch / self.source->info.frames_per_second);
}

static void retime(track self, const GArray *repeats) {
    const halt *all = (const halt *)repeats->data;
    g_autofree double *beats = g_new(double, repeats->len);
    for (guint i = 1; i < repeats->len; i++)
        beats[i - 1] = (double)(all[i].first - all[i - 1].first);
    double longest_beat = 1.5 * ht_quantile(beats, repeats->len - 1, 0.25);
    for (guint from = 0, to = 0; from < repeats->len; from = ++to) {
        while (to + 1 < repeats->len && (double)(all[to + 1].first - all[to].first) <= longest_beat)
            to++;
        retime_chain(self, &all[from], &all[to], from ? all[from - 1].first : 0);
    }
}

void ht_cadence_mend(const ht_frame_source *source, GArray *rows, int points,
                     const ht_progress *progress) {
    track self = {source, (ht_track_row *)rows->data, rows->len / (size_t)points, (size_t)points};
    if (self.frames < 4 || !source->repetition)
        return;
    if (source->info.by_fields)
        blank_repeated_pictures(self);
    g_autoptr(GArray) halts = find_halts(self);
    g_autoptr(GArray) repeats = g_array_new(FALSE, FALSE, sizeof(halt));
    for (guint i = 0; i < halts->len; i++)
        if (is_repeat(self, halts, i))
            g_array_append_val(repeats, g_array_index(halts, halt, i));
    for (guint i = 0; i < repeats->len; i++)
        for (size_t at = 0; at < g_array_index(repeats, halt, i).count; at++)
            blank(self, g_array_index(repeats, halt, i).first + at);
    if (!were_put_in(repeats))
        return;
    retime(self, repeats);
    ht_progress_note(progress,
                     "%s: its rate was raised by repeating frames, so the others are spaced evenly "
                     "again where the point moves; the original recording would be more exact",
                     source->name);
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
