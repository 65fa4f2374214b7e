#include "kinematics/features.h"

#include "core/order.h"

#include <string.h>

/* The members bear the columns' names. */
typedef struct {
    double startX, endX, startY, endY, meanVel, medianVel, meanAcc, medianAcc, trajLength, trajDist,
        zeroCrossingX, zeroCrossingY, bendPointX, bendPointY, angleOfTraj, trajAngle, maxDist,
        meanDev;
    double minVel, maxVel, minAcc, maxAcc, bpVel, peakVelX, peakVelY, maxAcc1stHalf, maxAcc2ndHalf,
        peakVelX1stHalf, peakVelX2ndHalf, meanAcc1stHalf, meanAcc2ndHalf, medianAcc1stHalf,
        medianAcc2ndHalf, numOfPoints, accStd, acc25, acc75, accNumOfPeaks, reactTime, movementTime;
} feature_values;

static const char LENGTH[] = "length", SPEED[] = "length/s", ACCELERATION[] = "length/s²";
static const char ON_ORIGIN[] =
    "depends on the origin, which without calibration is the picture's corner";

#define FEATURE(name, help, unit, caution)                                                         \
    { {#name, help, unit, caution}, offsetof(feature_values, name) }

static const struct {
    ht_feature feature;
    size_t offset;
} features[HT_FEATURE_COUNT] = {
    FEATURE(startX, "first x", LENGTH, ON_ORIGIN),
    FEATURE(endX, "last x", LENGTH, ON_ORIGIN),
    FEATURE(startY, "first y", LENGTH, ON_ORIGIN),
    FEATURE(endY, "last y", LENGTH, ON_ORIGIN),
    FEATURE(meanVel, "mean speed", SPEED, NULL),
    FEATURE(medianVel, "median speed", SPEED, NULL),
    FEATURE(meanAcc, "mean acceleration", ACCELERATION,
            "near zero for any movement from rest to rest"),
    FEATURE(medianAcc, "median acceleration", ACCELERATION, NULL),
    FEATURE(trajLength, "length of the path", LENGTH, NULL),
    FEATURE(trajDist, "distance from the first point to the last", LENGTH, NULL),
    FEATURE(zeroCrossingX, "x of the sample nearest the X axis", LENGTH, ON_ORIGIN),
    FEATURE(zeroCrossingY, "y of the sample nearest the X axis", LENGTH, ON_ORIGIN),
    FEATURE(bendPointX, "least x", LENGTH, ON_ORIGIN),
    FEATURE(bendPointY, "y of the sample with the least x", LENGTH, ON_ORIGIN),
    FEATURE(angleOfTraj, "angle at the origin between the first point and the last", "degrees",
            ON_ORIGIN),
    FEATURE(trajAngle, "angle between +X and the line from the first point to the last", "degrees",
            NULL),
    FEATURE(maxDist, "greatest distance from the straight path", LENGTH, NULL),
    FEATURE(meanDev, "mean distance from the straight path", LENGTH, NULL),
    FEATURE(minVel, "least speed", SPEED, "mostly mirrors the threshold for onset and offset"),
    FEATURE(maxVel, "peak speed", SPEED, NULL),
    FEATURE(minAcc, "least acceleration: the hardest braking", ACCELERATION, NULL),
    FEATURE(maxAcc, "peak acceleration", ACCELERATION, NULL),
    FEATURE(bpVel, "speed at the sample with the least x", SPEED, NULL),
    FEATURE(peakVelX, "x at peak speed", LENGTH, ON_ORIGIN),
    FEATURE(peakVelY, "y at peak speed", LENGTH, ON_ORIGIN),
    FEATURE(maxAcc1stHalf, "peak acceleration in the first half", ACCELERATION, NULL),
    FEATURE(maxAcc2ndHalf, "peak acceleration in the second half", ACCELERATION, NULL),
    FEATURE(peakVelX1stHalf, "peak speed in the first half", SPEED, NULL),
    FEATURE(peakVelX2ndHalf, "peak speed in the second half", SPEED, NULL),
    FEATURE(meanAcc1stHalf, "mean acceleration in the first half", ACCELERATION, NULL),
    FEATURE(meanAcc2ndHalf, "mean acceleration in the second half", ACCELERATION, NULL),
    FEATURE(medianAcc1stHalf, "median acceleration in the first half", ACCELERATION, NULL),
    FEATURE(medianAcc2ndHalf, "median acceleration in the second half", ACCELERATION, NULL),
    FEATURE(numOfPoints, "number of samples", "count",
            "carries the frame rate as well as the duration"),
    FEATURE(accStd, "standard deviation of the acceleration", ACCELERATION, NULL),
    FEATURE(acc25, "25th percentile of the acceleration", ACCELERATION, NULL),
    FEATURE(acc75, "75th percentile of the acceleration", ACCELERATION, NULL),
    FEATURE(accNumOfPeaks, "number of clear peaks in the acceleration", "count", NULL),
    FEATURE(reactTime, "time from the stimulus to the onset", "s", NULL),
    FEATURE(movementTime, "time from the onset to the offset", "s", NULL),
};

const ht_feature *ht_feature_at(size_t index) {
    return index < HT_FEATURE_COUNT ? &features[index].feature : NULL;
}

const ht_feature *ht_feature_find(const char *name) {
    for (size_t i = 0; i < HT_FEATURE_COUNT; i++)
        if (strcmp(features[i].feature.name, name) == 0)
            return &features[i].feature;
    return NULL;
}

typedef struct {
    double mean, median;
    size_t least, greatest; /* the earliest, of equals */
} summary;

/* Leaves the values, reordered, in `scratch`. */
static summary summarise(const double *values, size_t count, double *scratch) {
    summary result = {0};
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += scratch[i] = values[i];
        if (values[i] < values[result.least])
            result.least = i;
        if (values[i] > values[result.greatest])
            result.greatest = i;
    }
    result.mean = sum / (double)count;
    result.median = ht_quantile(scratch, count, 0.5);
    return result;
}

static double greatest_of(const double *values, size_t count) {
    double greatest = values[0];
    for (size_t i = 1; i < count; i++)
        greatest = MAX(greatest, values[i]);
    return greatest;
}

/* z is 0 in two dimensions. */
typedef struct {
    double x, y, z;
} vector;

static vector point_at(const ht_motion *motion, size_t index) {
    return (vector){motion->position[0][index], motion->position[1][index],
                    motion->axes > 2 ? motion->position[2][index] : 0};
}

static vector between(vector from, vector to) {
    return (vector){to.x - from.x, to.y - from.y, to.z - from.z};
}

static double dot(vector a, vector b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static double cross_length(vector a, vector b) {
    vector cross = {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
    return sqrt(dot(cross, cross));
}

static double degrees_between(vector a, vector b) {
    if (dot(a, a) == 0 || dot(b, b) == 0)
        return NAN;
    return atan2(cross_length(a, b), dot(a, b)) * (180 / G_PI);
}

static void measure_path(const ht_motion *motion, size_t first, size_t last, feature_values *out) {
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
                          feature_values *out) {
    const double *speed = motion->speed + first;
    summary whole = summarise(speed, count, scratch);
    out->meanVel = whole.mean;
    out->medianVel = whole.median;
    out->minVel = speed[whole.least];
    out->maxVel = speed[whole.greatest];
    out->peakVelX = motion->position[0][first + whole.greatest];
    out->peakVelY = motion->position[1][first + whole.greatest];
    out->peakVelX1stHalf = greatest_of(speed, count / 2);
    out->peakVelX2ndHalf = greatest_of(speed + count / 2, count - count / 2);
}

/* A peak has that prominence if the values rise that far to it and fall that far from it, with
 * nothing higher between. A flat top is one peak; equal tops with a dip between are one each. */
static int count_peaks(const double *values, size_t count, double prominence) {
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
                                 feature_values *out) {
    size_t half = count / 2;
    summary early = summarise(acceleration, half, scratch);
    summary late = summarise(acceleration + half, count - half, scratch);
    summary whole = summarise(acceleration, count, scratch);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (acceleration[i] - whole.mean) * (acceleration[i] - whole.mean);
    out->meanAcc = whole.mean;
    out->medianAcc = whole.median;
    out->minAcc = acceleration[whole.least];
    out->maxAcc = acceleration[whole.greatest];
    out->accStd = sqrt(squares / (double)count);
    out->acc25 = ht_quantile(scratch, count, 0.25);
    out->acc75 = ht_quantile(scratch, count, 0.75);
    out->accNumOfPeaks = count_peaks(acceleration, count, 0.05 * (out->maxAcc - out->minAcc));
    out->maxAcc1stHalf = acceleration[early.greatest];
    out->maxAcc2ndHalf = acceleration[half + late.greatest];
    out->meanAcc1stHalf = early.mean;
    out->meanAcc2ndHalf = late.mean;
    out->medianAcc1stHalf = early.median;
    out->medianAcc2ndHalf = late.median;
}

void ht_features_compute(const ht_motion *motion, const ht_segment *segment,
                         double stimulus_seconds, double values[HT_FEATURE_COUNT]) {
    size_t count = segment->last - segment->first + 1;
    g_autofree double *scratch = g_new(double, count);
    feature_values named = {
        .numOfPoints = (double)count,
        .reactTime = segment->onset_seconds - stimulus_seconds,
        .movementTime = segment->offset_seconds - segment->onset_seconds,
    };
    measure_path(motion, segment->first, segment->last, &named);
    measure_speed(motion, segment->first, count, scratch, &named);
    measure_acceleration(motion->acceleration + segment->first, count, scratch, &named);
    for (size_t i = 0; i < HT_FEATURE_COUNT; i++) {
        memcpy(&values[i], (const char *)&named + features[i].offset, sizeof *values);
        if (!isfinite(values[i]))
            values[i] = NAN;
    }
}
