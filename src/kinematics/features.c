#include "kinematics/features.h"

#include "core/memory.h"
#include "core/order.h"
#include "kinematics/feature_values.h"
#include "kinematics/vectors.h"

typedef struct {
    double mean, median, least, greatest;
} summary;

/* Leaves the values, reordered, in `scratch`. */
static summary summarise(const double *values, size_t count, double *scratch) {
    double sum = 0, least = values[0], greatest = values[0];
    for (size_t i = 0; i < count; i++) {
        sum += scratch[i] = values[i];
        least = MIN(values[i], least);
        greatest = MAX(values[i], greatest);
    }
    return (summary){sum / (double)count, ht_quantile(scratch, count, 0.5), least, greatest};
}

static double greatest_of(const double *values, size_t count) {
    double greatest = values[0];
    for (size_t i = 1; i < count; i++)
        greatest = MAX(greatest, values[i]);
    return greatest;
}

static void measure_path(const ht_motion *motion, size_t first, size_t last,
                         ht_feature_values *out) {
    const double *x = motion->position[0], *y = motion->position[1];
    vector start = point_at(motion, first), end = point_at(motion, last);
    vector chord = between(start, end);
    size_t crossing = first, bend = first;
    double length = 0, greatest_area = 0, total_area = 0;
    for (size_t i = first + 1; i <= last; i++) {
        double area = cross_length(between(start, point_at(motion, i)), chord);
        greatest_area = MAX(greatest_area, area);
        total_area += area;
        length += ht_motion_distance(motion, i - 1, i);
        if (fabs(y[i]) < fabs(y[crossing]))
            crossing = i;
        if (x[i] < x[bend])
            bend = i;
    }
    out->startX = start.x;
    out->startY = start.y;
    out->endX = end.x;
    out->endY = end.y;
    out->trajLength = length;
    out->trajDist = ht_motion_distance(motion, first, last);
    out->zeroCrossingX = x[crossing];
    out->zeroCrossingY = y[crossing];
    out->bendPointX = x[bend];
    out->bendPointY = y[bend];
    out->bpVel = motion->speed[bend];
    out->angleOfTraj = degrees_between(start, end);
    /* Rounding in the filter can leave a closed path a chord, whose direction means nothing. */
    bool has_chord = out->trajDist > 1e-12 * length;
    out->trajAngle = has_chord ? degrees_between((vector){1, 0, 0}, chord) : NAN;
    out->maxDist = has_chord ? greatest_area / out->trajDist : NAN;
    out->meanDev = has_chord ? total_area / out->trajDist / (double)(last - first + 1) : NAN;
}

static void measure_speed(const ht_motion *motion, size_t first, size_t count, double *scratch,
                          ht_feature_values *out) {
    const double *speed = motion->speed + first;
    summary whole = summarise(speed, count, scratch);
    size_t peak = 0;
    while (speed[peak] < whole.greatest)
        peak++;
    out->meanVel = whole.mean;
    out->medianVel = whole.median;
    out->minVel = whole.least;
    out->maxVel = whole.greatest;
    out->peakVelX = motion->position[0][first + peak];
    out->peakVelY = motion->position[1][first + peak];
    out->peakVelX1stHalf = greatest_of(speed, count / 2);
    out->peakVelX2ndHalf = greatest_of(speed + count / 2, count - count / 2);
}

/* A peak has that prominence if the values rise that far to it and fall that far from it, with
 * nothing higher between. A flat top is one peak; equal tops with a dip between are one each. */
int ht_count_peaks(const double *values, size_t count, double prominence) {
    int peaks = 0, tops = 0; /* no tops: the values are falling, and `extreme` is their least */
    double extreme = values[0];
    for (size_t i = 1; i < count && prominence > 0; i++) {
        double rise = values[i] - extreme;
        if (tops ? rise > 0 : rise >= prominence) {
            tops = 1;
            extreme = values[i];
        } else if (tops ? -rise >= prominence : rise < 0) {
            peaks += tops;
            tops = 0;
            extreme = values[i];
        } else if (tops && rise == 0 && values[i - 1] < values[i]) {
            tops++;
        }
    }
    return peaks;
}

static void measure_acceleration(const double *acceleration, size_t count, double *scratch,
                                 ht_feature_values *out) {
    size_t half = count / 2;
    summary early = summarise(acceleration, half, scratch);
    summary late = summarise(acceleration + half, count - half, scratch);
    summary whole = summarise(acceleration, count, scratch);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (acceleration[i] - whole.mean) * (acceleration[i] - whole.mean);
    out->meanAcc = whole.mean;
    out->medianAcc = whole.median;
    out->minAcc = whole.least;
    out->maxAcc = whole.greatest;
    out->accStd = sqrt(squares / (double)count);
    out->acc25 = ht_quantile(scratch, count, 0.25);
    out->acc75 = ht_quantile(scratch, count, 0.75);
    out->accNumOfPeaks = ht_count_peaks(acceleration, count, 0.05 * (out->maxAcc - out->minAcc));
    out->maxAcc1stHalf = early.greatest;
    out->maxAcc2ndHalf = late.greatest;
    out->meanAcc1stHalf = early.mean;
    out->meanAcc2ndHalf = late.mean;
    out->medianAcc1stHalf = early.median;
    out->medianAcc2ndHalf = late.median;
}

void ht_features_compute(const ht_motion *motion, const ht_segment *segment,
                         double stimulus_seconds, double values[HT_FEATURE_COUNT]) {
    size_t count = segment->last - segment->first + 1;
    g_autofree double *scratch = ht_doubles_new(count);
    ht_feature_values named = {
        .numOfPoints = (double)count,
        .reactTime = segment->onset_seconds - stimulus_seconds,
        .movementTime = segment->offset_seconds - segment->onset_seconds,
    };
    measure_path(motion, segment->first, segment->last, &named);
    measure_speed(motion, segment->first, count, scratch, &named);
    measure_acceleration(motion->acceleration + segment->first, count, scratch, &named);
    ht_feature_values_list(&named, 0, HT_FEATURE_COUNT, values);
}
