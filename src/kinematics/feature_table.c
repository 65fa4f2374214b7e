/* The features' names, units and help, in the order of the columns. */
#include "kinematics/feature_values.h"
#include "kinematics/features.h"

#include <string.h>

static const char LENGTH[] = "length", SPEED[] = "length/s", ACCELERATION[] = "length/s²";
const char HT_ON_ORIGIN[] =
    "depends on the origin, which without calibration is the picture's corner";
static const char ON_NOISE[] = "grows with the noise, and so depends on the smoothing window";
static const char ON_DETECTION[] =
    "is lower in noisier recordings, where small pieces cannot be seen";
static const char ON_TARGET[] =
    "is computed from the target's place, which may give away the condition";
static const char ON_DISPARITY[] =
    "is computed from the disparity, and so gives it away whatever the hand does";

#define FEATURE(name, help, unit, caution)                                                         \
    { {#name, help, unit, caution, false, false}, offsetof(ht_feature_values, name) }
#define TARGET_FEATURE(name, help, unit)                                                           \
    { {#name, help, unit, ON_TARGET, true, false}, offsetof(ht_feature_values, name) }
#define DISPARITY_FEATURE(name, help, unit)                                                        \
    { {#name, help, unit, ON_DISPARITY, true, true}, offsetof(ht_feature_values, name) }

static const struct {
    ht_feature feature;
    size_t offset;
} features[] = {
    FEATURE(startX, "first x", LENGTH, HT_ON_ORIGIN),
    FEATURE(endX, "last x", LENGTH, HT_ON_ORIGIN),
    FEATURE(startY, "first y", LENGTH, HT_ON_ORIGIN),
    FEATURE(endY, "last y", LENGTH, HT_ON_ORIGIN),
    FEATURE(meanVel, "mean speed", SPEED, NULL),
    FEATURE(medianVel, "median speed", SPEED, NULL),
    FEATURE(meanAcc, "mean acceleration", ACCELERATION,
            "near zero for any movement from rest to rest"),
    FEATURE(medianAcc, "median acceleration", ACCELERATION, NULL),
    FEATURE(trajLength, "length of the path", LENGTH, NULL),
    FEATURE(trajDist, "distance from the first point to the last", LENGTH, NULL),
    FEATURE(zeroCrossingX, "x of the sample nearest the X axis", LENGTH, HT_ON_ORIGIN),
    FEATURE(zeroCrossingY, "y of the sample nearest the X axis", LENGTH, HT_ON_ORIGIN),
    FEATURE(bendPointX, "least x", LENGTH, HT_ON_ORIGIN),
    FEATURE(bendPointY, "y of the sample with the least x", LENGTH, HT_ON_ORIGIN),
    FEATURE(angleOfTraj, "angle at the origin between the first point and the last", "degrees",
            HT_ON_ORIGIN),
    FEATURE(trajAngle, "angle between +X and the line from the first point to the last", "degrees",
            NULL),
    FEATURE(maxDist, "greatest distance from the straight path", LENGTH, NULL),
    FEATURE(meanDev, "mean distance from the straight path", LENGTH, NULL),
    FEATURE(minVel, "least speed", SPEED, "mostly mirrors the threshold for onset and offset"),
    FEATURE(maxVel, "peak speed", SPEED, NULL),
    FEATURE(minAcc, "most negative acceleration", ACCELERATION, NULL),
    FEATURE(maxAcc, "peak acceleration", ACCELERATION, NULL),
    FEATURE(bpVel, "speed at the sample with the least x", SPEED, NULL),
    FEATURE(peakVelX, "x at peak speed", LENGTH, HT_ON_ORIGIN),
    FEATURE(peakVelY, "y at peak speed", LENGTH, HT_ON_ORIGIN),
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

    FEATURE(numOfSubmovements, "number of minimum-jerk pieces", "count", ON_DETECTION),
    FEATURE(numOfCorrectiveSubmovements, "number of corrections after the primary submovement",
            "count", ON_DETECTION),
    FEATURE(primaryTime, "time from the onset until a correction takes over, or to the offset", "s",
            NULL),
    FEATURE(correctiveTime, "time from the end of the primary phase to the offset", "s", NULL),
    FEATURE(primaryDist, "distance from the first point as the primary phase ends", LENGTH, NULL),
    FEATURE(primaryDistToEnd, "distance to the end point as the primary phase ends", LENGTH, NULL),
    FEATURE(correctiveLength, "summed length of the corrections", LENGTH, NULL),
    FEATURE(correctiveMaxVel, "peak speed of the fastest correction", SPEED, NULL),
    FEATURE(submovementFitError, "distance of the measured path from the sum of its pieces", LENGTH,
            "includes the noise of the recording"),
    FEATURE(timeToPeakVel, "time from the onset to peak speed", "s", NULL),
    FEATURE(relTimeToPeakVel, "time to peak speed as a share of the movement time", "ratio", NULL),
    FEATURE(timeToPeakAcc, "time from the onset to peak acceleration", "s", NULL),
    FEATURE(timeToPeakDec, "time from the onset to the hardest braking", "s", NULL),
    FEATURE(peakVelDistToEnd, "distance to the end point at peak speed, where braking begins",
            LENGTH, NULL),
    FEATURE(velNumOfPeaks, "number of clear peaks in the speed", "count", NULL),
    FEATURE(straightness, "distance from the first point to the last, over the path's length",
            "ratio", NULL),
    FEATURE(areaUnderPath, "area between the path and the straight path", "length²", NULL),
    FEATURE(spectralArcLength, "smoothness of the speed by its spectrum; nearer 0 is smoother",
            "ratio", NULL),
    FEATURE(normJerk, "jerk, normalised for duration and length; lower is smoother", "ratio",
            ON_NOISE),
    FEATURE(logDimensionlessJerk, "smoothness of the speed by its jerk; higher is smoother",
            "ratio", "falls with the noise, and so depends on the smoothing window"),
    TARGET_FEATURE(endPointError, "distance from the last point to the target", LENGTH),
    TARGET_FEATURE(endPointOvershoot,
                   "how far past the target the movement ends; negative if short", LENGTH),
    FEATURE(startZ, "first z", LENGTH, HT_ON_ORIGIN),
    FEATURE(endZ, "last z", LENGTH, HT_ON_ORIGIN),
    FEATURE(zeroCrossingZ, "z of the sample whose y is nearest 0", LENGTH, HT_ON_ORIGIN),
    FEATURE(bendPointZ, "z of the sample with the least x", LENGTH, HT_ON_ORIGIN),
    FEATURE(peakVelZ, "z at peak speed", LENGTH, HT_ON_ORIGIN),
    FEATURE(rangeZ, "greatest z less the least", LENGTH, NULL),
    FEATURE(maxDepthVel, "peak speed along z", SPEED, NULL),
    FEATURE(trajAngleZ, "angle between +Z and the line from the first point to the last", "degrees",
            NULL),

    FEATURE(touchDepth, "least distance from the screen", "m", NULL),
    TARGET_FEATURE(touchError, "distance on the screen from the target to the touch", "m"),
    TARGET_FEATURE(touchErrorX, "how far the touch is to the right of the target", "m"),
    TARGET_FEATURE(touchErrorY, "how far the touch is above the target", "m"),
    FEATURE(approachAngle, "angle between the last 2 cm of the approach and the screen's normal",
            "degrees", NULL),
    FEATURE(approachAngleX, "that angle seen from above; positive to the right", "degrees", NULL),
    FEATURE(approachAngleY, "that angle seen from the side; positive upward", "degrees", NULL),
    FEATURE(hesitationTime, "time lost in dips of the speed", "s", NULL),
    FEATURE(hesitationDepth, "distance from the screen at the deepest dip of the speed", "m", NULL),
    FEATURE(probeDepthVel, "speed at one depth that is the same for all trials", "m/s", NULL),
    FEATURE(probeDepthHesitation,
            "time lost within 2 cm of one depth that is the same for all trials", "s", NULL),
    DISPARITY_FEATURE(apparentX, "how far to the right the target appears", "m"),
    DISPARITY_FEATURE(apparentY, "how far up the target appears", "m"),
    DISPARITY_FEATURE(apparentDepth, "how far in front of the screen the target appears", "m"),
    DISPARITY_FEATURE(apparentDepthVel, "speed at the apparent depth", "m/s"),
    DISPARITY_FEATURE(apparentDepthHesitation, "time lost within 2 cm of the apparent depth", "s"),
    DISPARITY_FEATURE(apparentDepthMiss, "distance from the apparent target, at its depth", "m"),
};
G_STATIC_ASSERT(G_N_ELEMENTS(features) == HT_MAX_FEATURES);

static const ht_choice sets[] = {
    {"thesis", "the 40 features of the thesis"},
    {"extended", "those, then submovements, timing, smoothness, end-point error and depth"},
    {"parallax", "those, then the touch on a screen, and hesitation at a target's apparent depth"},
};
static const size_t set_sizes[] = {HT_FEATURE_COUNT, HT_EXTENDED_FEATURES, HT_MAX_FEATURES};

static const ht_choice *set_choice(size_t index) {
    return index < G_N_ELEMENTS(sets) ? &sets[index] : NULL;
}

ht_feature_settings ht_feature_defaults(void) {
    return (ht_feature_settings){sets[0].name, NAN};
}

const ht_option ht_feature_options[] = {
    {"feature-set", "NAME", "which features to measure", HT_OPTION_TEXT,
     offsetof(ht_feature_settings, set), .choice = set_choice},
    {"probe-depth-mm", "MM",
     "distance from the screen at which the set parallax compares all trials (default: where the "
     "nearest targets appear)",
     HT_OPTION_NUMBER, offsetof(ht_feature_settings, probe_depth_mm), .minimum = 0,
     .maximum = 20000},
    {0},
};

size_t ht_feature_count(const ht_feature_settings *settings) {
    return set_sizes[ht_choice_find(set_choice, settings->set) - sets];
}

const ht_feature *ht_feature_at(size_t index) {
    return index < HT_MAX_FEATURES ? &features[index].feature : NULL;
}

const ht_feature *ht_feature_find(const char *name, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(features[i].feature.name, name) == 0)
            return &features[i].feature;
    return NULL;
}

void ht_feature_values_list(const ht_feature_values *named, size_t first, size_t end,
                            double *values) {
    for (size_t i = first; i < end; i++) {
        memcpy(&values[i], (const char *)named + features[i].offset, sizeof *values);
        if (!isfinite(values[i]))
            values[i] = NAN;
    }
}
