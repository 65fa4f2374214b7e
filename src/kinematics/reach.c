/* Distances decide which part of a trial is the reach, since a glitch or a twitch can be fast but
 * does not take the hand anywhere. Speeds then decide exactly where that part starts and ends.
 * docs/features.md gives the rules in words. Comparisons with a lost sample's NaN are false, so
 * every walk along the speeds stops at a gap. */
#include "kinematics/reach.h"

#include "core/order.h"
#include "kinematics/turn.h"

/* Shares of the peak speed. */
static const double ONSET_SHARE = 0.05, REST_SHARE = 0.005;
/* Shares of the reach's extent. */
static const double TWITCH_SHARE = 0.08, UNDER_WAY_SHARE = 0.25;
/* Noise alone passes this many times its median speed in about 1% of samples. */
static const double ABOVE_NOISE = 2.5;
static const double SHORTEST_REST_SECONDS = 0.06;

static size_t fastest(const double *speed, size_t first, size_t last) {
    size_t best = first;
    for (size_t i = first; i <= last; i++)
        if (speed[i] > speed[best])
            best = i;
    return best;
}

/* NaN if no speed is at or below `limit`. */
static double median_speed(const ht_motion *motion, size_t first, size_t last, double limit) {
    g_autofree double *speeds = g_new(double, last - first + 1);
    size_t count = 0;
    for (size_t i = first; i <= last; i++)
        if (motion->speed[i] <= limit)
            speeds[count++] = motion->speed[i];
    return ht_quantile(speeds, count, 0.5);
}

/* Stale samples at the start show as a burst of speed that is over within one window. */
static size_t skip_stale_start(const ht_motion *motion, size_t first, size_t last) {
    const double *time = motion->time_seconds, *speed = motion->speed;
    double limit = time[first] + motion->window_seconds + 2.5 * motion->step_seconds;
    if (time[last] - time[first] < 3 * (limit - time[first]))
        return first;
    size_t end = first;
    while (time[end + 1] <= limit)
        end++;
    size_t burst = fastest(speed, first, end), calm = end;
    for (size_t i = end; i > burst; i--)
        if (speed[i] <= speed[calm])
            calm = i;
    bool stale = speed[calm] < 0.1 * speed[burst] &&
                 ht_motion_distance(motion, first, calm) > 5 * motion->jitter;
    return stale ? calm : first;
}

static size_t farthest(const ht_motion *motion, size_t first, size_t last) {
    size_t best = first;
    double greatest = 0;
    for (size_t i = first; i <= last; i++) {
        double distance = ht_motion_distance(motion, first, i);
        if (distance > greatest && !isnan(motion->speed[i])) {
            greatest = distance;
            best = i;
        }
    }
    return best;
}

/* Of the parts that were seen. */
static double path_length(const ht_motion *motion, size_t first, size_t last) {
    double length = 0;
    for (size_t i = first; i < last; i++)
        length += fmax(ht_motion_distance(motion, i, i + 1), 0);
    return length;
}

/* Noise stays within a few times the jitter. If it wanders further, it does so by a tangled path of
 * steps no longer than the jitter, with no burst of speed away from the noisier edges. */
static bool is_only_noise(const ht_motion *motion, size_t first, size_t last, double extent) {
    if (extent <= 5 * motion->jitter)
        return true;
    if (extent > 60 * motion->jitter)
        return false;
    double path = path_length(motion, first, last), burst = 0;
    for (size_t i = first; i <= last; i++)
        if (motion->time_seconds[i] - motion->time_seconds[first] > motion->window_seconds / 2 &&
            motion->time_seconds[last] - motion->time_seconds[i] > motion->window_seconds / 2)
            burst = fmax(burst, motion->speed[i]);
    return path > 3 * extent && path < 1.6 * motion->jitter * (double)(last - first) &&
           burst <= 5 * median_speed(motion, first, last, INFINITY);
}

/* The start of the run of speeds above `threshold` that holds `index`, or else of the next one. */
static size_t start_of_run(const double *speed, size_t first, size_t index, size_t last,
                           double threshold) {
    while (index < last && !(speed[index] > threshold) && !isnan(speed[index + 1]))
        index++;
    while (index > first && speed[index - 1] > threshold)
        index--;
    return index;
}

/* The last sample near the start before the hand is well on its way. */
static size_t find_departure(const ht_motion *motion, size_t first, double extent) {
    size_t index = first;
    while (!(ht_motion_distance(motion, first, index) >= UNDER_WAY_SHARE * extent))
        index++;
    while (!(ht_motion_distance(motion, first, index) <= TWITCH_SHARE * extent) ||
           isnan(motion->speed[index]))
        index--;
    return index;
}

/* The speed that noise reaches before the reach, or 0 if the hand is not seen at rest. Rest lasts
 * until the speed passes `threshold`, or, where noise is faster than that, until the hand has left
 * its place. */
static double noise_before(const ht_motion *motion, size_t first, size_t departure,
                           double threshold) {
    const double *time = motion->time_seconds;
    size_t end = departure;
    while (end > first && motion->speed[end] > threshold)
        end--;
    if (time[end] - time[first] < SHORTEST_REST_SECONDS) {
        for (end = departure; !(ht_motion_distance(motion, first, end) <= 5 * motion->jitter);)
            end--;
        if (time[end] - time[first] < 3 * SHORTEST_REST_SECONDS || end - first < 10)
            return 0;
    }
    return ABOVE_NOISE * median_speed(motion, first, end, INFINITY);
}

/* The same after the peak, where a hand held in the air is less still than it was on the table.
 * The calmest moment tells rest from corrections. Infinite if the samples are too few. */
static double noise_after(const ht_motion *motion, size_t peak, size_t last) {
    const double *time = motion->time_seconds;
    double calmest = INFINITY, sum = 0;
    for (size_t from = peak, to = peak; to <= last; to++) {
        if (isnan(motion->speed[to])) {
            from = to + 1;
            sum = 0;
            continue;
        }
        sum += motion->speed[to];
        while (time[to] - time[from] >= SHORTEST_REST_SECONDS) {
            calmest = MIN(calmest, sum / (double)(to - from + 1));
            sum -= motion->speed[from++];
        }
    }
    if (isinf(calmest))
        return INFINITY;
    return fmax(ABOVE_NOISE * median_speed(motion, peak, last, 4 * calmest), 0);
}

double ht_reach_least_shift(const ht_motion *motion, const ht_reach *reach, double pause_seconds) {
    /* A correction follows promptly; the longer the hand has rested, the more it takes. */
    double share = CLAMP(0.05 * (pause_seconds - 0.2), 0.003, 0.02);
    return fmax(share * reach->extent, 2 * motion->jitter);
}

/* The end of the last run of speeds above `rest` that is a submovement, from the peak's run on. */
static size_t last_submovement_end(const ht_motion *motion, const ht_reach *reach, size_t peak,
                                   double rest) {
    const double *time = motion->time_seconds, *speed = motion->speed;
    size_t offset = peak;
    for (size_t start = peak, end; start <= reach->turn; start = end + 1) {
        end = start;
        if (!(speed[start] > rest))
            continue;
        while (end < reach->turn && speed[end + 1] > rest)
            end++;
        double shift = ht_motion_distance(motion, start, end);
        bool is_clear =
            speed[fastest(speed, start, end)] > 1.6 * rest || shift > TWITCH_SHARE * reach->extent;
        if (start == peak ||
            (is_clear && shift > ht_reach_least_shift(motion, reach, time[start] - time[offset])))
            offset = end;
    }
    return offset;
}

/* Whether the hand still gets somewhere after `offset`, by a fairly straight path. */
static bool creeps_on(const ht_motion *motion, const ht_reach *reach, size_t offset) {
    double shift = ht_motion_distance(motion, offset, reach->turn);
    double seconds = motion->time_seconds[reach->turn] - motion->time_seconds[offset];
    return shift > ht_reach_least_shift(motion, reach, seconds) &&
           shift > 0.7 * path_length(motion, offset, reach->turn);
}

/* If the recording holds little true rest, a slow last approach passes for noise. The level of rest
 * is then lowered until the hand stays put after the offset. */
static size_t find_offset(const ht_motion *motion, const ht_reach *reach, size_t peak,
                          double onset_speed) {
    double lowest = REST_SHARE * motion->speed[peak];
    double rest = fmin(fmax(noise_after(motion, peak, reach->turn), lowest), onset_speed);
    size_t offset = last_submovement_end(motion, reach, peak, rest);
    while (rest > lowest && creeps_on(motion, reach, offset)) {
        rest = fmax(0.8 * rest, lowest);
        offset = last_submovement_end(motion, reach, peak, rest);
    }
    /* In very noisy data the reach itself may be slower than the noise. */
    while (ht_motion_distance(motion, offset, reach->turn) > TWITCH_SHARE * reach->extent &&
           !isnan(motion->speed[offset + 1]))
        offset++;
    return offset;
}

bool ht_reach_find(const ht_motion *motion, size_t first, size_t last,
                   const ht_segment_settings *settings, ht_reach *reach, ht_error *error) {
    const double *speed = motion->speed;
    first = skip_stale_start(motion, first, last);
    size_t far = farthest(motion, first, last);
    reach->extent = ht_motion_distance(motion, first, far);
    if (is_only_noise(motion, first, last, reach->extent))
        return ht_fail(error, "no movement stands out from the noise; check that the right point "
                              "was followed");
    if (reach->extent < settings->least_distance)
        return ht_fail(error,
                       "no movement: the point goes only %.2g from its start; check that the right "
                       "point was followed, or lower --least-distance",
                       reach->extent);
    reach->turn =
        ht_turn_find(motion, first, far, last, ONSET_SHARE * speed[fastest(speed, first, far)]);
    size_t departure = find_departure(motion, first, reach->extent);
    size_t peak = fastest(speed, departure, reach->turn);

    double threshold =
        fmax(settings->threshold_percent / 100 * speed[peak], settings->threshold_speed);
    if (threshold >= speed[peak])
        return ht_fail(error, "the speed never passes the threshold; lower it");
    if (isnan(threshold)) {
        double least = ONSET_SHARE * speed[peak];
        double noise = noise_before(motion, first, departure, least);
        if (noise > 0.7 * speed[peak])
            return ht_fail(error, "the speed is too noisy to tell where the movement starts; "
                                  "smooth it with a longer --window");
        threshold = CLAMP(noise, least, speed[peak] / 2);
        reach->onset = start_of_run(speed, first, departure, peak, threshold);
        /* In very noisy data the reach itself may be slower than the noise. */
        if (ht_motion_distance(motion, first, reach->onset) > UNDER_WAY_SHARE * reach->extent)
            reach->onset = MAX(departure, start_of_run(speed, first, departure, peak, least));
        reach->offset = find_offset(motion, reach, peak, threshold);
        return true;
    }
    reach->onset = start_of_run(speed, first, departure, peak, threshold);
    for (reach->offset = reach->turn; !(speed[reach->offset] > threshold);)
        reach->offset--;
    return true;
}

size_t ht_reach_count_outings(const ht_motion *motion, const ht_reach *reach) {
    size_t outings = 0;
    bool is_out = false;
    for (size_t i = reach->onset; i <= reach->offset; i++) {
        double distance = ht_motion_distance(motion, reach->onset, i);
        outings += !is_out && distance > 2 * UNDER_WAY_SHARE * reach->extent;
        if (!isnan(distance))
            is_out = distance > (is_out ? 1 : 2) * UNDER_WAY_SHARE * reach->extent;
    }
    return outings;
}
