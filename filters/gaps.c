/* A gap is as long as the time between the positions around it, less one usual step. It is bridged
 * by the cubic through those two positions and one more on each side: a straight line across 50 ms
 * would cut the peak off a fast reach. */
#include "filters/gaps.h"

#include "core/steps.h"

#include <string.h>

static const double DEFAULT_MAX_GAP_SECONDS = 0.05;
/* A step this many times the usual one has lost a row; a shorter one is an unsteady clock. */
static const double SKIPPING_STEP = 1.75;

typedef struct {
    double step, max_gap;
} gap_rule;

static bool is_long(gap_rule rule, double seconds_between) {
    return seconds_between - rule.step > rule.max_gap;
}

/* The next row after `row` that has some missing before it, or the count. */
static size_t next_skip(const ht_series *series, size_t row, gap_rule rule) {
    const double *time = series->time_seconds;
    while (++row < series->count && time[row] - time[row - 1] <= SKIPPING_STEP * rule.step)
        continue;
    return row;
}

/* The samples to add before such a row. */
static size_t rows_to_add(const ht_series *series, size_t row, gap_rule rule, bool fill_rows) {
    double seconds = series->time_seconds[row] - series->time_seconds[row - 1];
    if (is_long(rule, seconds))
        return 1;
    return fill_rows ? (size_t)MIN(seconds / rule.step - 0.5, (double)series->count + 1) : 0;
}

void ht_gaps_blank_rates(ht_motion *motion, size_t index) {
    motion->speed[index] = motion->acceleration[index] = NAN;
    for (int axis = 0; axis < motion->axes; axis++)
        motion->velocity[axis][index] = NAN;
}

static void mark_lost(ht_motion *motion, size_t index) {
    motion->status[index] = HT_SAMPLE_LOST;
    for (int axis = 0; axis < motion->axes; axis++)
        motion->position[axis][index] = NAN;
    ht_gaps_blank_rates(motion, index);
}

static void copy_rows(ht_motion *motion, size_t index, const ht_series *series, size_t row,
                      size_t count) {
    memcpy(motion->time_seconds + index, series->time_seconds + row, count * sizeof(double));
    for (int axis = 0; axis < series->axes; axis++)
        memcpy(motion->position[axis] + index, series->position[axis] + row,
               count * sizeof(double));
    for (size_t i = index; i < index + count; i++)
        motion->status[i] = HT_SAMPLE_MEASURED;
    /* No hand is this far away, and the squares of such numbers would overflow. */
    for (int axis = 0; axis < series->axes; axis++)
        for (size_t i = index; i < index + count; i++)
            if (!(fabs(motion->position[axis][i]) < 1e100))
                mark_lost(motion, i);
}

/* The parts of a step allow for rounded and unsteady times. */
double ht_gaps_longest_bridged(double max_gap_seconds, double step_seconds) {
    return isnan(max_gap_seconds)
               ? MAX(DEFAULT_MAX_GAP_SECONDS + step_seconds / 4, 2.5 * step_seconds)
               : max_gap_seconds + step_seconds / 4;
}

ht_motion *ht_gaps_mark(const ht_series *series, double max_gap_seconds, bool fill_rows) {
    gap_rule rule = {.step = ht_median_step(series->time_seconds, series->count)};
    rule.max_gap = ht_gaps_longest_bridged(max_gap_seconds, rule.step);
    size_t long_gaps = 0, skipped = 0, first_skip = next_skip(series, 0, rule);
    for (size_t row = first_skip; row < series->count; row = next_skip(series, row, rule)) {
        size_t marks = rows_to_add(series, row, rule, false);
        long_gaps += marks;
        skipped += rows_to_add(series, row, rule, true) - marks;
    }
    /* When most rows seem to be missing, the times come in bursts and there is no grid to fill. */
    if (skipped > series->count)
        skipped = 0;
    fill_rows = fill_rows && skipped;

    ht_motion *motion =
        ht_motion_new(series->count + long_gaps + (fill_rows ? skipped : 0), series->axes);
    motion->step_seconds = rule.step;
    motion->max_gap_seconds = rule.max_gap;
    motion->bridged_count = fill_rows ? 0 : skipped;
    const double *time = series->time_seconds;
    for (size_t row = 0, index = 0; row < series->count;) {
        size_t added = row ? rows_to_add(series, row, rule, fill_rows) : 0;
        for (size_t i = 1; i <= added; i++, index++) {
            motion->time_seconds[index] =
                time[row - 1] + (time[row] - time[row - 1]) * (double)i / (double)(added + 1);
            motion->added[index] = true;
            mark_lost(motion, index);
        }
        size_t end = row ? next_skip(series, row, rule) : first_skip;
        copy_rows(motion, index, series, row, end - row);
        index += end - row;
        row = end;
    }
    return motion;
}

bool ht_gap_is_long(const ht_motion *motion, size_t before, size_t after) {
    return is_long((gap_rule){motion->step_seconds, motion->max_gap_seconds},
                   motion->time_seconds[after] - motion->time_seconds[before]);
}

static void interpolate(ht_motion *motion, size_t index, const size_t *anchors, int count) {
    const double *time = motion->time_seconds;
    for (int axis = 0; axis < motion->axes; axis++)
        motion->position[axis][index] = motion->position[axis][anchors[0]];
    for (int a = 1; a < count; a++) {
        double basis = 1;
        for (int b = 0; b < count; b++)
            if (b != a)
                basis *= (time[index] - time[anchors[b]]) / (time[anchors[a]] - time[anchors[b]]);
        for (int axis = 0; axis < motion->axes; axis++) {
            double *position = motion->position[axis];
            position[index] += basis * (position[anchors[a]] - position[anchors[0]]);
        }
    }
    motion->status[index] = HT_SAMPLE_BRIDGED;
    motion->bridged_count++;
}

/* The samples that the bridge after known[at] passes through. The outer ones stand well away from
 * the gap, since close ones would magnify their noise. */
static int choose_anchors(const double *time, const size_t *known, size_t count, size_t at,
                          size_t anchors[4]) {
    double start = time[known[at]], end = time[known[at + 1]], margin = 0.4 * (end - start);
    int used = 0;
    anchors[used++] = known[at];
    if (!(margin > 0))
        return used;
    anchors[used++] = known[at + 1];
    size_t before = at, after = at + 1;
    while (before > 0 && start - time[known[before]] < margin)
        before--;
    while (after + 1 < count && time[known[after]] - end < margin)
        after++;
    if (start - time[known[before]] >= margin)
        anchors[used++] = known[before];
    if (time[known[after]] - end >= margin)
        anchors[used++] = known[after];
    return used;
}

void ht_gaps_bridge(ht_motion *motion, const size_t *known, size_t count) {
    if (known[count - 1] - known[0] < count)
        return;
    for (size_t at = 0; at + 1 < count; at++) {
        if (known[at + 1] == known[at] + 1)
            continue;
        size_t anchors[4];
        int used = choose_anchors(motion->time_seconds, known, count, at, anchors);
        for (size_t index = known[at] + 1; index < known[at + 1]; index++)
            interpolate(motion, index, anchors, used);
    }
}
