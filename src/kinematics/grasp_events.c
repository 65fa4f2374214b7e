/* The onset is that of any reach. Its end is not: after a grasp the hand lifts, carries or returns,
 * often without coming to rest. So the troughs of the hand's speed are taken in turn, and the first
 * at which the fingers close is the grasp. Its time is the later of the hand's arrival and the end
 * of that closing. docs/grasp.md gives the rules in words. */
#include "kinematics/grasp_events.h"

#include "core/order.h"
#include "filters/smooth.h"
#include "kinematics/reach.h"
#include "kinematics/vectors.h"

#include <string.h>

static const double WINDOW_MS = 160;
/* Shares of the transport's peak speed. */
static const double TROUGH_SHARE = 0.6, REBOUND_SHARE = 0.15, STOPPED_SHARE = 0.1,
                    ARRIVED_SHARE = 0.05;
/* Of the distance from the start: a hand that has gone this far from a trough has left it. */
static const double LEFT_SHARE = 0.1;
/* Of the widest aperture: less than this is neither opening nor closing. */
static const double SHAPING_SHARE = 0.08;
/* Of the closing: what may remain of it at its end, what is near that end, and a change that shows
 * that the fingers held nothing or have let go. */
static const double CLOSED_SHARE = 0.05, NEARLY_CLOSED_SHARE = 0.2, CHANGED_SHARE = 0.4;
static const double SHORTEST_HOLD_SECONDS = 0.3, FROZEN_SECONDS = 0.1;
static const double LONGEST_ADVISED_BRIDGE_SECONDS = 0.3;

typedef struct {
    const ht_motion *hand;
    const ht_motion *grip; /* from one tip to the other, at the hand's times; NULL without tips */
    size_t onset, last;
    double extent;
    double least_shaping; /* of the aperture */
} trial;

/* Where the hand slows down. */
typedef struct {
    size_t arrival, bottom, departure;
    double depth; /* the least speed over the peak before it */
    bool meets_gap;
} trough;

typedef struct {
    bool has_opened, has_closed;
    bool is_repeated; /* after opening again, and further */
    size_t end;
    double drop, held; /* how far the aperture fell, and to what */
} closing;

/* The weighted sum of those `points` that have a weight, smoothed. */
static ht_motion *smooth_sum(const ht_series *const points[3], const double weights[3],
                             double bridge_ms) {
    const ht_series *any = points[0] ? points[0] : points[1];
    g_autoptr(ht_series) sum = ht_series_new(any->count, any->axes);
    for (size_t i = 0; i < sum->count; i++) {
        sum->time_seconds[i] = any->time_seconds[i];
        for (int axis = 0; axis < sum->axes; axis++) {
            sum->position[axis][i] = 0;
            for (int point = 0; point < 3; point++)
                if (weights[point] != 0)
                    sum->position[axis][i] += weights[point] * points[point]->position[axis][i];
        }
    }
    ht_smooth_settings smoothing = ht_smooth_defaults();
    smoothing.window_ms = WINDOW_MS;
    if (bridge_ms > 0)
        smoothing.max_gap_ms = bridge_ms;
    return ht_smooth(sum, &smoothing);
}

static double aperture(const ht_motion *grip, size_t index) {
    return length(point_at(grip, index));
}

/* The first trough after `from`. False if the hand is lost, or the recording ends, before one. */
static bool find_trough(const trial *reach, size_t from, trough *found) {
    const ht_motion *hand = reach->hand;
    const double *speed = hand->speed;
    size_t peak = from, bottom = from, i = from;
    for (; i <= reach->last && !isnan(speed[i]); i++) {
        bool is_trough = speed[bottom] < TROUGH_SHARE * speed[peak] &&
                         ht_motion_distance(hand, reach->onset, bottom) > 0.2 * reach->extent;
        if (is_trough && speed[i] > speed[bottom] + REBOUND_SHARE * speed[peak])
            break;
        if (speed[i] > speed[peak])
            peak = bottom = i;
        if (speed[i] < speed[bottom])
            bottom = i;
    }
    *found = (trough){peak, bottom, bottom, speed[bottom] / speed[peak],
                      i <= reach->last && isnan(speed[i])};
    bool rebounds = i <= reach->last && !found->meets_gap;
    if (!rebounds && !(found->depth < 2 * STOPPED_SHARE))
        return false;
    while (speed[found->arrival] > speed[bottom] + ARRIVED_SHARE * speed[peak])
        found->arrival++;
    double near = LEFT_SHARE * ht_motion_distance(hand, reach->onset, bottom);
    while (found->departure < reach->last &&
           ht_motion_distance(hand, bottom, found->departure + 1) <= near)
        found->departure++;
    return true;
}

/* Of the apertures from `first` to before `end`. */
static double aperture_quantile(const ht_motion *grip, size_t first, size_t end, double share) {
    g_autofree double *apertures = g_new(double, end - first);
    size_t count = 0;
    for (size_t i = first; i < end; i++)
        if (!isnan(aperture(grip, i)))
            apertures[count++] = aperture(grip, i);
    return ht_quantile(apertures, count, share);
}

static size_t first_within(const ht_motion *grip, size_t index, double limit) {
    while (aperture(grip, index) > limit)
        index++;
    return index;
}

/* The fingers' closing before the hand leaves the trough, or they open to let go. */
static closing find_closing(const trial *reach, const trough *stop) {
    const ht_motion *grip = reach->grip;
    size_t widest = reach->onset, i = reach->onset;
    double least = INFINITY, least_since = INFINITY, drop = 0;
    closing found = {0};
    for (; i <= stop->departure; i++) {
        double now = aperture(grip, i);
        if (found.has_closed && i > stop->arrival &&
            now > least_since + fmax(CHANGED_SHARE * drop, reach->least_shaping))
            break;
        if (now > aperture(grip, widest)) {
            widest = i;
            least_since = now;
        }
        least = fmin(least, now);
        least_since = fmin(least_since, now);
        drop = aperture(grip, widest) - least_since;
        found.has_closed = drop > reach->least_shaping;
        found.has_opened |= i <= stop->bottom && now - least > 2 * reach->least_shaping;
    }
    /* The least aperture is also the noisiest, so the level that is held is a median. */
    size_t near = first_within(grip, widest, least_since + NEARLY_CLOSED_SHARE * drop);
    found.held = aperture_quantile(grip, near, i, 0.5);
    found.drop = aperture(grip, widest) - found.held;
    found.end = first_within(grip, widest, found.held + CLOSED_SHARE * found.drop);
    found.is_repeated =
        i <= stop->departure &&
        aperture_quantile(grip, i, stop->departure + 1, 0.15) < found.held - reach->least_shaping;
    return found;
}

/* Fingers that close much further, before they let go or the hand heads back, held nothing. */
static bool closes_further(const trial *reach, const closing *fingers, size_t grasp) {
    const ht_motion *hand = reach->hand;
    double far = (1 - LEFT_SHARE) * ht_motion_distance(hand, reach->onset, grasp);
    double change = fmax(CHANGED_SHARE * fingers->drop, reach->least_shaping), since = NAN;
    for (size_t i = grasp; i <= reach->last && ht_motion_distance(hand, reach->onset, i) > far;
         i++) {
        double now = aperture(reach->grip, i), seconds = hand->time_seconds[i];
        if (now > fingers->held + change &&
            aperture(reach->grip, i - 1) <= fingers->held + change &&
            seconds - hand->time_seconds[grasp] > SHORTEST_HOLD_SECONDS)
            return false;
        since = now < fingers->held - change ? fmin(since, seconds) : NAN;
        if (seconds - since > SHORTEST_HOLD_SECONDS)
            return true;
    }
    return false;
}

static bool fail_unsure(const char *reason, ht_error *error) {
    return ht_fail(error,
                   "its onset and grasp cannot be told from the motion: %s; to keep it, give each "
                   "trial's onset_time and grasp_time in trials.csv",
                   reason);
}

/* The segmentation's own remedies name options that do not apply here. */
static bool fail_as_segmented(ht_error *error) {
    g_autofree char *reason = g_strndup(error->message, strcspn(error->message, ";"));
    return fail_unsure(reason, error);
}

static bool find_grasp(const trial *reach, size_t *grasp, ht_error *error) {
    const double *time = reach->hand->time_seconds;
    trough stop = {.bottom = reach->onset};
    bool has_slowed = false;
    for (size_t from = reach->onset; find_trough(reach, from, &stop); from = stop.departure + 1) {
        has_slowed = true;
        closing fingers = reach->grip ? find_closing(reach, &stop) : (closing){.has_opened = true};
        *grasp = fingers.has_closed ? MAX(stop.arrival, fingers.end) : stop.arrival;
        bool is_cut_off = stop.departure == reach->hand->count - 1 ||
                          isnan(reach->hand->speed[stop.departure + 1]);
        if (is_cut_off && time[stop.departure] - time[*grasp] < WINDOW_MS / 4000)
            return fail_unsure("the samples stop before the hand and its fingers do", error);
        if (fingers.is_repeated)
            return fail_unsure("the fingers close twice in one place", error);
        if ((fingers.has_closed || (fingers.has_opened && stop.depth < STOPPED_SHARE)) &&
            !(reach->grip && closes_further(reach, &fingers, *grasp)))
            return true;
        if (stop.departure >= reach->last)
            break;
    }
    if (stop.meets_gap)
        return fail_unsure("the hand is lost in a gap before any grasp", error);
    if (!has_slowed)
        return fail_unsure("the hand does not slow down before its samples stop", error);
    return fail_unsure(reach->grip ? "the fingers do not close where the hand slows down"
                                   : "the hand does not stop, and no fingertips were recorded",
                       error);
}

static double step_length(const ht_series *point, size_t index) {
    double squares = 0;
    for (int axis = 0; axis < point->axes; axis++)
        squares += pow(point->position[axis][index + 1] - point->position[axis][index], 2);
    return sqrt(squares);
}

/* Some trackers repeat a hidden marker's last position, and jump when they see it again. That
 * would pass for fingers that have closed. */
static bool freezes(const ht_series *point, const ht_grasp_events *events, double jitter) {
    const double *time = point->time_seconds;
    for (size_t start = 0, i = 0; i + 2 < point->count; i++) {
        double step = step_length(point, i);
        if (step == 0)
            continue;
        if (time[i] - time[start] >= FROZEN_SECONDS && time[start] > events->onset_seconds &&
            time[start] <= events->grasp_seconds + WINDOW_MS / 2000 && step > 10 * jitter &&
            step > 3 * step_length(point, i + 1))
            return true;
        start = i + 1;
    }
    return false;
}

/* Fills in all but the motions. */
static bool survey(trial *reach, double onset_seconds, ht_error *error) {
    const ht_motion *hand = reach->hand;
    ht_segment_settings rules = ht_segment_defaults();
    size_t first = 0, last = hand->count;
    while (first < last && (isnan(hand->speed[first]) || hand->time_seconds[first] < onset_seconds))
        first++;
    while (last > first && isnan(hand->speed[last - 1]))
        last--;
    if (last - first < 2)
        return fail_unsure("it has no positions of the hand, or none after its onset_time", error);
    ht_reach found;
    if (!ht_reach_find(hand, first, last - 1, &rules, &found, error))
        return fail_as_segmented(error);
    const ht_motion *grip = reach->grip;
    *reach = (trial){hand, grip, found.onset, last - 1, found.extent, 0};
    if (grip)
        reach->least_shaping =
            fmax(SHAPING_SHARE * aperture_quantile(grip, first, last, 0.95), grip->jitter);
    return true;
}

/* The longest stretch between two positions of one point. */
typedef struct {
    const char *point;
    double from, to;
} absence;

static absence longest_absence(const ht_series *const points[3]) {
    static const char *const NAMES[] = {"the wrist", "the thumb's tip", "the index finger's tip"};
    absence longest = {0};
    for (int point = 0; point < 3; point++) {
        double last = NAN;
        for (size_t i = 0; points[point] && i < points[point]->count; i++) {
            double now = points[point]->time_seconds[i];
            if (isnan(points[point]->position[0][i]))
                continue;
            if (now - last > longest.to - longest.from)
                longest = (absence){NAMES[point], last, now};
            last = now;
        }
    }
    return longest;
}

/* Where a gap is the reason for a failure, adds whose it is, and how to bridge it. Always false. */
static bool explain_gap(const ht_series *const points[3], const ht_motion *hand, ht_error *error) {
    absence gap = longest_absence(points);
    double seconds = gap.to - gap.from;
    if (!strstr(error->message, "gap") || seconds - hand->step_seconds <= hand->max_gap_seconds)
        return false;
    g_autofree char *reason = g_strdup(error->message);
    g_autofree char *remedy =
        seconds <= LONGEST_ADVISED_BRIDGE_SECONDS
            ? g_strdup_printf("or give --bridge %.0f", 10 * ceil(100 * seconds))
            : g_strdup("or move the cameras");
    return ht_fail(error, "%s; %s, as %s is missing between %.3f s and %.3f s", reason, remedy,
                   gap.point, gap.from, gap.to);
}

bool ht_grasp_events_find(const ht_grasping_hand *hand, ht_grasp_events *events, ht_error *error) {
    if (!isnan(events->onset_seconds) && !isnan(events->grasp_seconds))
        return true;
    const ht_series *const points[] = {hand->wrist, hand->thumb_tip, hand->index_tip};
    bool has_tips = hand->thumb_tip && hand->index_tip;
    if (!hand->wrist && !has_tips)
        return fail_unsure("the samples have no joint of this hand", error);
    double share = 1.0 / (!!hand->wrist + 2 * has_tips);
    g_autoptr(ht_motion) middle =
        smooth_sum(points, (double[]){hand->wrist ? share : 0, has_tips * share, has_tips * share},
                   hand->bridge_ms);
    g_autoptr(ht_motion) grip =
        has_tips ? smooth_sum(points, (double[]){0, -1, 1}, hand->bridge_ms) : NULL;

    ht_trial_events times = {NAN, events->onset_seconds, events->grasp_seconds, false};
    bool finds_grasp = isnan(events->grasp_seconds);
    if (finds_grasp) {
        trial reach = {.hand = middle, .grip = grip};
        size_t grasp = 0;
        if (!survey(&reach, events->onset_seconds, error) || !find_grasp(&reach, &grasp, error))
            return explain_gap(points, middle, error);
        times.offset_seconds = middle->time_seconds[grasp];
    }
    /* With its end known, the onset is judged by this transport alone, and gaps are looked for. */
    ht_segment_settings rules = ht_segment_defaults();
    ht_segment segment;
    if (!ht_segment_find(middle, &times, &rules, &segment, error))
        return fail_as_segmented(error) || explain_gap(points, middle, error);
    ht_grasp_events found = {segment.onset_seconds, segment.offset_seconds};
    for (int i = 0; finds_grasp && i < 3; i++)
        if (points[i] && freezes(points[i], &found, middle->jitter))
            return fail_unsure("a joint freezes and then jumps, as a hidden marker does", error);
    *events = found;
    return true;
}
