/* A spike is a sample, or a very brief run of them, that leaves a path which is smooth without it.
 * Taking the corner out of a sharp turn or a step leaves a path that is still bent, so those stay.
 */
#include "filters/spikes.h"

#include "core/memory.h"
#include "core/order.h"

#include <string.h>

enum {
    MAX_RUN = 3,
    BLOCK = 32,
};

/* How far a spike stands out from the jitter, and from the bend of the path without it. */
static const double STANDS_OUT = 5;
/* Given longer than this between its neighbours, a hand could really have gone out and back. */
static const double MAX_SINGLE_SECONDS = 0.09, MAX_RUN_SECONDS = 0.04;

/* Where `index` falls in time, from 0 at `from` to 1 at `to`. */
static inline double share_of_way(const ht_motion *motion, size_t index, size_t from, size_t to) {
    const double *time = motion->time_seconds;
    return time[to] != time[from] ? (time[index] - time[from]) / (time[to] - time[from]) : 0.5;
}

static inline double on_line(const double *position, size_t from, size_t to, double share) {
    return position[from] + share * (position[to] - position[from]);
}

/* The distance from where steady motion through `from` and `to` would be at that time. */
static inline double deviation(const ht_motion *motion, size_t index, size_t from, size_t to) {
    double share = share_of_way(motion, index, from, to), squares = 0;
    for (int axis = 0; axis < motion->axes; axis++) {
        double off =
            motion->position[axis][index] - on_line(motion->position[axis], from, to, share);
        squares += off * off;
    }
    return sqrt(squares);
}

/* The same for a block of samples and their next neighbours, in loops that become vector code. */
static void block_deviations(const ht_motion *motion, size_t first, double *restrict deviations) {
    const double *time = motion->time_seconds + first;
    double shares[BLOCK], squares[BLOCK] = {0};
    for (int i = 0; i < BLOCK; i++) {
        double span = time[i + 1] - time[i - 1], tie = span == 0 ? 1 : 0;
        shares[i] = (time[i] - time[i - 1] + tie / 2) / (span + tie);
    }
    for (int axis = 0; axis < motion->axes; axis++) {
        const double *position = motion->position[axis] + first - 1;
        for (size_t i = 0; i < BLOCK; i++) {
            double off = position[i + 1] - on_line(position, i, i + 2, shares[i]);
            squares[i] += off * off;
        }
    }
    for (int i = 0; i < BLOCK; i++)
        deviations[i] = sqrt(squares[i]);
}

double *ht_deviations(const ht_motion *motion, const size_t *known, size_t count) {
    double *deviations = ht_doubles_new(count);
    for (size_t at = 1; at + 1 < count; at++) {
        if (at + BLOCK < count && known[at + BLOCK] == known[at - 1] + BLOCK + 1) {
            block_deviations(motion, known[at], deviations + at);
            at += BLOCK - 1;
        } else {
            deviations[at] = deviation(motion, known[at], known[at - 1], known[at + 1]);
        }
    }
    return deviations;
}

/* The smallest change in any coordinate, up to 1: the pixel, in whole-pixel data. The search ends
 * at one that is `small_enough`. */
static double resolution(const ht_motion *motion, const size_t *known, size_t count,
                         double small_enough) {
    double smallest = 1;
    for (int axis = 0; axis < motion->axes; axis++)
        for (size_t i = 1; i < count && smallest > small_enough; i++) {
            double change =
                fabs(motion->position[axis][known[i]] - motion->position[axis][known[i - 1]]);
            if (change < smallest && change > 0)
                smallest = change;
        }
    return smallest;
}

double ht_jitter(const ht_motion *motion, const size_t *known, const double *deviations,
                 size_t count) {
    if (count < 5)
        return 0;
    g_autofree double *copy = ht_doubles_new(count - 2);
    double median =
        ht_quantile(memcpy(copy, deviations + 1, (count - 2) * sizeof *copy), count - 2, 0.5);
    return fmax(median, resolution(motion, known, count, 2 * median) / 2);
}

static void replace(ht_motion *motion, size_t index, size_t from, size_t to) {
    double share = share_of_way(motion, index, from, to);
    for (int axis = 0; axis < motion->axes; axis++)
        motion->position[axis][index] = on_line(motion->position[axis], from, to, share);
    motion->spike_count += motion->status[index] != HT_SAMPLE_SPIKE;
    motion->status[index] = HT_SAMPLE_SPIKE;
}

/* Whether the `length` samples from known[at] on are a spike. One sample stands on each side. */
static bool is_spike(const ht_motion *motion, const size_t *known, size_t count, size_t at,
                     size_t length) {
    size_t before = known[at - 1], after = known[at + length];
    if (motion->time_seconds[after] - motion->time_seconds[before] >
        (length == 1 ? MAX_SINGLE_SECONDS : MAX_RUN_SECONDS))
        return false;
    double least = INFINITY;
    for (size_t i = at; i < at + length; i++) {
        least = fmin(least, deviation(motion, known[i], before, after));
        if (least <= STANDS_OUT * motion->jitter)
            return false;
    }
    double bend = at > 1 ? deviation(motion, before, known[at - 2], after) : 0;
    if (at + length + 1 < count)
        bend = fmax(bend, deviation(motion, after, before, known[at + length + 1]));
    /* A sample that is merely early or late stays between its neighbours. */
    return least > STANDS_OUT * bend && least > 0.75 * ht_motion_distance(motion, before, after);
}

/* `edge` points at the first or last known sample, and `inwards` is 1 or -1. */
static void replace_at_edge(ht_motion *motion, const size_t *edge, ptrdiff_t inwards) {
    size_t index = edge[0], near = edge[inwards], middle = edge[2 * inwards];
    size_t far = edge[3 * inwards];
    const double *time = motion->time_seconds;
    double seconds = fabs(time[near] - time[index]);
    /* Samples of nearly one time give no line to extend. */
    if (2 * seconds > MAX_SINGLE_SECONDS || 4 * fabs(time[far] - time[near]) < seconds)
        return;
    double pace =
        ht_motion_distance(motion, near, middle) + ht_motion_distance(motion, middle, far);
    double usual = fmax(pace, 2 * motion->jitter);
    if (fmin(deviation(motion, index, near, far), ht_motion_distance(motion, index, near)) >
        STANDS_OUT * usual)
        replace(motion, index, near, far);
}

void ht_spikes_replace(ht_motion *motion, const size_t *known, double *deviations, size_t count) {
    if (count < 5)
        return;
    for (size_t at = 1; at + 1 < count; at++) {
        /* Every spike starts with a jump; this spares nearly all samples the full test. */
        if (deviations[at] <= 2 * motion->jitter)
            continue;
        for (size_t length = 1; length <= MAX_RUN && at + length < count; length++)
            if (is_spike(motion, known, count, at, length)) {
                for (size_t i = at; i < at + length; i++)
                    replace(motion, known[i], known[at - 1], known[at + length]);
                for (size_t i = at + 1; i <= at + length && i + 1 < count; i++)
                    deviations[i] = deviation(motion, known[i], known[i - 1], known[i + 1]);
                break;
            }
    }
    replace_at_edge(motion, known, 1);
    replace_at_edge(motion, known + count - 1, -1);
}
