/* Puts together the given times and the reach that was found, and refuses a movement that was not
 * seen whole. A sample counts as seen if it has a speed. */
#include "kinematics/segment.h"

#include "kinematics/reach.h"

#include <string.h>

/* A hand that is lost for good must first have been seen at rest for this long. */
static const double SEEN_AT_REST_SECONDS = 0.1;

/* A few may be false starts or changes of mind. */
enum {
    MOST_OUTINGS = 4
};

static const ht_choice *segment_choice(size_t index) {
    static const ht_choice choices[] = {
        {"auto", "from the onset of the reach until the hand comes to rest"},
        {"none", "the whole trial"},
    };
    return index < G_N_ELEMENTS(choices) ? &choices[index] : NULL;
}

ht_segment_settings ht_segment_defaults(void) {
    return (ht_segment_settings){
        .segment = "auto", .threshold_percent = NAN, .threshold_speed = NAN, .least_distance = NAN};
}

const ht_option ht_segment_options[] = {
    {"segment", "NAME", "which part of a trial is the movement", HT_OPTION_TEXT,
     offsetof(ht_segment_settings, segment), .choice = segment_choice},
    {"threshold-percent", "N", "start and end the movement at this percentage of its peak speed",
     HT_OPTION_NUMBER, offsetof(ht_segment_settings, threshold_percent), .maximum = 99},
    {"threshold-speed", "SPEED", "start and end it at this speed, in the positions' unit a second",
     HT_OPTION_NUMBER, offsetof(ht_segment_settings, threshold_speed), .maximum = 1e12},
    {"least-distance", "DISTANCE",
     "leave out a trial whose point goes less far (default: 8 pixels for videos, none for samples)",
     HT_OPTION_NUMBER, offsetof(ht_segment_settings, least_distance), .maximum = 1e12},
    {0},
};

static bool is_seen(const ht_motion *motion, size_t index) {
    return !isnan(motion->speed[index]);
}

/* A run of unseen samples, with the samples around it where there are any. */
typedef struct {
    size_t before, after;
    bool has_before, has_after;
} gap;

static gap gap_around(const ht_motion *motion, size_t index) {
    gap found = {.before = index, .after = index};
    while (found.before > 0 && !is_seen(motion, found.before))
        found.before--;
    while (found.after + 1 < motion->count && !is_seen(motion, found.after))
        found.after++;
    found.has_before = is_seen(motion, found.before);
    found.has_after = is_seen(motion, found.after);
    return found;
}

/* A few samples missing at either end only make the recording a little shorter. */
static bool is_long(const ht_motion *motion, gap missing) {
    return (missing.has_before && missing.has_after) ||
           motion->time_seconds[missing.after] - motion->time_seconds[missing.before] >
               motion->max_gap_seconds;
}

static bool fail_gap(const ht_motion *motion, gap missing, const char *where, ht_error *error) {
    char from[G_ASCII_DTOSTR_BUF_SIZE], to[G_ASCII_DTOSTR_BUF_SIZE];
    g_ascii_formatd(from, sizeof from, "%.3f", motion->time_seconds[missing.before]);
    g_ascii_formatd(to, sizeof to, "%.3f", motion->time_seconds[missing.after]);
    return ht_fail(error, "a gap %s the movement: no position from %s s to %s s; track it again%s",
                   where, from, to,
                   missing.has_before && missing.has_after ? ", or raise --max-gap" : "");
}

/* Whether a long gap outside the reach may hold a part of it. `edge` is the reach's nearer end. */
static bool may_hide(const ht_motion *motion, const ht_reach *reach, gap missing, size_t edge) {
    const double *time = motion->time_seconds;
    bool follows = missing.before >= edge;
    size_t nearest = follows ? missing.before : missing.after;
    double rest_seconds = fabs(time[nearest] - time[edge]);
    if (nearest == edge)
        return true;
    if (!missing.has_before || !missing.has_after || missing.after > reach->turn)
        return rest_seconds < SEEN_AT_REST_SECONDS;
    double least = ht_reach_least_shift(motion, reach, follows ? rest_seconds : INFINITY);
    return ht_motion_distance(motion, missing.before, missing.after) > least;
}

/* An open end is one that was found by rule, not given. */
static bool check_gaps(const ht_motion *motion, const ht_segment *segment, const ht_reach *reach,
                       bool open_start, bool open_end, ht_error *error) {
    for (size_t i = 0; i < motion->count; i++) {
        if (is_seen(motion, i))
            continue;
        gap missing = gap_around(motion, i);
        if (i <= segment->last && missing.after > segment->first)
            return fail_gap(motion, missing, "lies inside", error);
        if (open_start && i < segment->first && is_long(motion, missing) &&
            may_hide(motion, reach, missing, segment->first))
            return fail_gap(motion, missing, "hides the start of", error);
        if (open_end && i > segment->last && missing.before <= reach->turn &&
            is_long(motion, missing) && may_hide(motion, reach, missing, segment->last))
            return fail_gap(motion, missing, "hides the end of", error);
        i = missing.after;
    }
    return true;
}

/* Moves each end of the segment inwards to a seen sample. With `start_fixed` or `end_fixed`, that
 * end is a part of the movement and may not lie in a long gap. */
static bool trim_unseen(const ht_motion *motion, ht_segment *segment, bool start_fixed,
                        bool end_fixed, ht_error *error) {
    if (!is_seen(motion, segment->first)) {
        gap missing = gap_around(motion, segment->first);
        if (start_fixed && is_long(motion, missing))
            return fail_gap(motion, missing, "hides the start of", error);
        segment->first = missing.after;
    }
    if (!is_seen(motion, segment->last)) {
        gap missing = gap_around(motion, segment->last);
        if (end_fixed && is_long(motion, missing))
            return fail_gap(motion, missing, "hides the end of", error);
        segment->last = missing.before;
    }
    return true;
}

bool ht_segment_check_times(double onset, double offset, double start, double end, double slack,
                            ht_error *error) {
    if (offset <= onset)
        return ht_fail(error, "its offset_time or grasp_time is not after its onset_time; correct "
                              "the table of trials");
    if (onset < start - slack || onset > end || offset < start || offset > end + slack)
        return ht_fail(error, "its onset_time, offset_time or grasp_time lies outside its samples; "
                              "give them in seconds, on the samples' clock");
    return true;
}

bool ht_segment_check_stimulus(const ht_trial_events *events, double start, double end,
                               ht_error *error) {
    /* A camera may be started by the movement, and an excerpt is cut after any wait. */
    double longest_lead_seconds = events->is_excerpt ? INFINITY : 60;
    double stimulus = events->stimulus_seconds;
    if (stimulus > end || stimulus < start - longest_lead_seconds)
        return ht_fail(error,
                       "its stimulus_time lies %s its samples; give it in seconds, on the "
                       "samples' clock",
                       stimulus > end ? "after" : "over a minute before");
    return true;
}

/* Narrows the segment to the samples within the given times. */
static bool apply_given_times(const ht_motion *motion, ht_segment *segment, ht_error *error) {
    const double *time = motion->time_seconds;
    double onset = segment->onset_seconds, offset = segment->offset_seconds;
    if (!ht_segment_check_times(onset, offset, time[0], time[motion->count - 1],
                                motion->max_gap_seconds, error))
        return false;
    double rounding = 1e-3 * motion->step_seconds;
    while (time[segment->first] < onset - rounding)
        segment->first++;
    while (time[segment->last] > offset + rounding)
        segment->last--;
    /* A given time may fall in a gap of missing rows, beside the one sample that marks it. */
    if (time[segment->first] > onset + rounding && segment->first > 0 &&
        !is_seen(motion, segment->first - 1))
        segment->first--;
    if (time[segment->last] < offset - rounding && segment->last + 1 < motion->count &&
        !is_seen(motion, segment->last + 1))
        segment->last++;
    return true;
}

static bool check_length(const ht_motion *motion, const ht_segment *segment, ht_error *error) {
    if (motion->time_seconds[segment->last] > motion->time_seconds[segment->first])
        return true;
    return ht_fail(error, "the movement spans fewer than two samples; check its times");
}

static bool check_single(const ht_motion *motion, const ht_reach *reach, ht_error *error) {
    size_t outings = ht_reach_count_outings(motion, reach);
    return outings <= MOST_OUTINGS ||
           ht_fail(
               error,
               "it holds many reaches: the hand leaves its start %zu times; cut them apart with "
               "--split-trials, or measure the whole with --segment none",
               outings);
}

static bool check_seen(const ht_motion *motion, ht_error *error) {
    bool has_position = false;
    for (size_t i = 0; i < motion->count; i++) {
        if (is_seen(motion, i))
            return true;
        has_position |= !isnan(motion->position[0][i]);
    }
    if (!has_position && motion->count > 0)
        return ht_fail(error, "the point is missing in all its samples; track it again, or if it "
                              "was imported, check the point's name and --min-confidence");
    return ht_fail(error, "it has no two successive positions at different times; check its "
                          "samples, or track it again");
}

/* A point that is lost before it moves, or found only afterwards, is still for all that was seen.
 */
static bool blame_lost_point(const ht_motion *motion, bool open_start, bool open_end,
                             ht_error *error) {
    if (!g_str_has_prefix(error->message, "no movement"))
        return false;
    gap early = gap_around(motion, 0), late = gap_around(motion, motion->count - 1);
    const double *time = motion->time_seconds;
    double before = open_start ? time[early.after] - time[early.before] : 0;
    double after = open_end ? time[late.after] - time[late.before] : 0;
    if (fmax(before, after) <= fmax(motion->max_gap_seconds, SEEN_AT_REST_SECONDS))
        return false;
    fail_gap(motion, after > before ? late : early, "may hide", error);
    ht_error_prefix(error, "the point was lost");
    return false;
}

bool ht_segment_find(const ht_motion *motion, const ht_trial_events *events,
                     const ht_segment_settings *settings, ht_segment *segment, ht_error *error) {
    if (!check_seen(motion, error))
        return false;
    bool whole = strcmp(settings->segment, "none") == 0;
    *segment = (ht_segment){.last = motion->count - 1,
                            .onset_seconds = whole ? NAN : events->onset_seconds,
                            .offset_seconds = whole ? NAN : events->offset_seconds};
    bool open_start = !whole && isnan(segment->onset_seconds);
    bool open_end = !whole && isnan(segment->offset_seconds);
    if (!apply_given_times(motion, segment, error) ||
        !trim_unseen(motion, segment, !open_start, !open_end, error) ||
        !check_length(motion, segment, error))
        return false;

    ht_reach reach = {0};
    if ((open_start || open_end) &&
        !ht_reach_find(motion, segment->first, segment->last, settings, &reach, error))
        return blame_lost_point(motion, open_start, open_end, error);
    if (open_start && open_end && !check_single(motion, &reach, error))
        return false;
    if (open_start)
        segment->first = reach.onset;
    if (open_end)
        segment->last = reach.offset;
    if (isnan(segment->onset_seconds))
        segment->onset_seconds = motion->time_seconds[segment->first];
    if (isnan(segment->offset_seconds))
        segment->offset_seconds = motion->time_seconds[segment->last];
    return check_gaps(motion, segment, &reach, open_start, open_end, error) &&
           check_length(motion, segment, error);
}
