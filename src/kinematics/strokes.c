/* The speed is cut at its deep valleys. Depth is a ratio, so a slow reach is found beside a fast
 * one. Distances then tell the reaches from noise, and pauses and directions tell which pieces
 * belong together. Each step is one pass. docs/long-recordings.md gives the rules in words. */
#include "kinematics/strokes.h"

static const double VALLEY_SHARE = 1.0 / 3, EDGE_SHARE = 0.1; /* of the peak speed */
static const double NOISE_JITTERS = 10;
/* Tremor turns sooner than this, and drift takes longer. */
static const double SHORTEST_SECONDS = 0.15, LONGEST_SECONDS = 10;
/* Shares of the usual movement's size and peak speed. */
static const double LEAST_SHARE = 0.1, WORTH_TELLING_SHARE = 0.3, DRIFT_SHARE = 0.03;
/* Shares of the extent of the movement before. */
static const double CORRECTION_SHARE = 0.3, RETURNED_SHARE = 0.7;
static const double CORRECTION_RESTS = 3;

#define STROKE(strokes, index) (&g_array_index(strokes, ht_stroke, index))

static bool is_seen(const ht_motion *motion, size_t index) {
    return !isnan(motion->velocity[0][index]);
}

static double seconds_between(const ht_motion *motion, size_t from, size_t to) {
    return motion->time_seconds[to] - motion->time_seconds[from];
}

/* So that a reach that is hidden still shows, as one that was not seen. */
static void fill_gap(ht_motion *motion, size_t before, size_t after) {
    double seconds = fmax(seconds_between(motion, before, after), motion->step_seconds);
    for (size_t i = before + 1; i < after; i++) {
        double share = seconds_between(motion, before, i) / seconds;
        for (int axis = 0; axis < motion->axes; axis++) {
            double *position = motion->position[axis];
            position[i] = position[before] + share * (position[after] - position[before]);
        }
        motion->speed[i] = ht_motion_distance(motion, before, after) / seconds;
    }
}

/* Gives the first and last sample that was seen; false if there are none. */
static bool fill_gaps(ht_motion *motion, size_t *first, size_t *last) {
    bool any = false;
    for (size_t i = 0; i < motion->count; i++) {
        if (!is_seen(motion, i))
            continue;
        if (any)
            fill_gap(motion, *last, i);
        else
            *first = i;
        *last = i;
        any = true;
    }
    return any;
}

static void measure(const ht_motion *motion, ht_stroke *stroke) {
    for (size_t i = stroke->first; i <= stroke->last; i++) {
        stroke->extent = fmax(stroke->extent, ht_motion_distance(motion, stroke->first, i));
        stroke->is_whole = stroke->is_whole && is_seen(motion, i);
    }
}

/* The speed at which a stroke ends. Tremor may keep the valley beside it from being low. */
static double edge_speed(const ht_motion *motion, size_t valley, size_t peak) {
    double top = motion->speed[peak];
    bool is_cut = valley == 0 || valley + 1 == motion->count || !is_seen(motion, valley - 1) ||
                  !is_seen(motion, valley + 1);
    return fmax(EDGE_SHARE * top, is_cut ? 0 : 1.5 * motion->speed[valley]);
}

static void add_stroke(const ht_motion *motion, size_t before, size_t peak, size_t after,
                       double least_extent, GArray *strokes) {
    const double *speed = motion->speed;
    ht_stroke stroke = {peak, peak, .peak_speed = speed[peak], .is_whole = true};
    double rising = edge_speed(motion, before, peak), falling = edge_speed(motion, after, peak);
    while (stroke.first > before && speed[stroke.first] > rising)
        stroke.first--;
    while (stroke.last < after && speed[stroke.last] > falling)
        stroke.last++;
    measure(motion, &stroke);
    bool is_cut_off = speed[stroke.first] > rising || speed[stroke.last] > falling;
    double seconds = seconds_between(motion, stroke.first, stroke.last);
    /* At an edge, smoothing calms tremor less. */
    bool is_tremor = is_cut_off ? seconds < motion->window_seconds
                                : seconds_between(motion, before, after) < SHORTEST_SECONDS;
    bool is_drift = seconds > LONGEST_SECONDS && stroke.is_whole;
    stroke.is_whole = stroke.is_whole && !is_cut_off;
    if (stroke.extent > least_extent && !is_tremor && !is_drift)
        g_array_append_val(strokes, stroke);
}

static void cut_at_valleys(const ht_motion *motion, size_t first, size_t last, double least_extent,
                           GArray *strokes) {
    const double *speed = motion->speed;
    size_t before = first, peak = first, valley = first;
    for (size_t i = first; i <= last; i++) {
        if (speed[valley] < VALLEY_SHARE * fmin(speed[peak], speed[i])) {
            add_stroke(motion, before, peak, valley, least_extent, strokes);
            before = valley;
            peak = valley = i;
        } else if (speed[i] > speed[peak]) {
            before = speed[valley] < speed[before] ? valley : before;
            peak = valley = i;
        } else if (speed[i] < speed[valley]) {
            valley = i;
        }
    }
    add_stroke(motion, before, peak, valley, least_extent, strokes);
}

static int compare_extents(const void *first, const void *second) {
    const ht_stroke *a = first, *b = second;
    return (a->extent > b->extent) - (a->extent < b->extent);
}

/* The median, with each stroke weighted by its size: fidgets may well outnumber the reaches. */
static ht_stroke usual_stroke(GArray *strokes) {
    g_autoptr(GArray) sorted = g_array_copy(strokes);
    g_array_sort(sorted, compare_extents);
    double rest = 0;
    for (guint i = 0; i < sorted->len; i++)
        rest += pow(STROKE(sorted, i)->extent, 2) / 2;
    guint index = 0;
    while (index + 1 < sorted->len && (rest -= pow(STROKE(sorted, index)->extent, 2)) > 0)
        index++;
    return *STROKE(sorted, index);
}

static bool belongs_to(const ht_motion *motion, const GArray *movements, const ht_stroke *next,
                       double rest_seconds) {
    if (movements->len == 0)
        return false;
    const ht_stroke *movement = STROKE(movements, movements->len - 1);
    double pause_seconds = seconds_between(motion, movement->last, next->first);
    if (next->extent < CORRECTION_SHARE * movement->extent)
        return pause_seconds < CORRECTION_RESTS * rest_seconds;
    /* A return is over when the hand is back, however soon it leaves again. */
    if (movements->len > 1 && ht_motion_distance(motion, movement[-1].first, movement->last) <
                                  CORRECTION_SHARE * fmin(movement[-1].extent, movement->extent))
        return false;
    bool winds_up = movement->extent < CORRECTION_SHARE * next->extent;
    double outward = 0; /* along the line that the movement has taken */
    for (int axis = 0; axis < motion->axes; axis++) {
        const double *position = motion->position[axis];
        outward += (position[movement->last] - position[movement->first]) *
                   (position[next->last] - position[movement->first]);
    }
    bool turns_back = outward <= RETURNED_SHARE * movement->extent * movement->extent;
    return pause_seconds < rest_seconds && (winds_up || !turns_back);
}

static void join(const ht_motion *motion, ht_stroke *movement, const ht_stroke *next) {
    for (size_t i = movement->last; i <= next->last; i++)
        movement->extent = fmax(movement->extent, ht_motion_distance(motion, movement->first, i));
    movement->last = next->last;
    movement->is_whole = movement->is_whole && next->is_whole;
}

GArray *ht_strokes_find(ht_motion *motion, ht_stroke_rules rules, size_t *smaller) {
    g_autoptr(GArray) strokes = g_array_new(FALSE, FALSE, sizeof(ht_stroke));
    GArray *movements = g_array_new(FALSE, FALSE, sizeof(ht_stroke));
    size_t first = 0, last = 0;
    double noise_size = fmax(NOISE_JITTERS * motion->jitter, rules.noise_size);
    if (fill_gaps(motion, &first, &last))
        cut_at_valleys(motion, first, last, noise_size, strokes);
    if (strokes->len == 0)
        return movements;
    ht_stroke usual = usual_stroke(strokes);
    double least_speed = isnan(rules.least_size) ? DRIFT_SHARE * usual.peak_speed : 0;
    if (isnan(rules.least_size))
        rules.least_size = LEAST_SHARE * usual.extent;
    for (guint i = 0; i < strokes->len; i++) {
        const ht_stroke *stroke = STROKE(strokes, i);
        bool belongs = belongs_to(motion, movements, stroke, rules.rest_seconds);
        if (stroke->extent < rules.least_size ||
            (stroke->peak_speed < least_speed && stroke->is_whole))
            *smaller += !belongs && stroke->extent > WORTH_TELLING_SHARE * rules.least_size;
        else if (belongs)
            join(motion, STROKE(movements, movements->len - 1), stroke);
        else
            g_array_append_val(movements, *stroke);
    }
    return movements;
}
