/* The options of the front end, and what auto comes to for given recordings. */
#include "core/order.h"
#include "kinematics/front_plan.h"

/* Valkov's filter at 960 Hz. The delay is in periods of the cut-off. */
static const double HIGHEST_CUTOFF_HZ = 25, DELAY_PERIODS = 0.325;
/* Slower data keeps more of its band, since a reach has little above this. */
static const double HAND_BAND_HZ = 7.5;
static const double USUAL_STEP_MS = 1000.0 / 60;
/* Zeng's 3 cm/s, for a reach of 40 cm. */
static const double ONSET_REACHES_PER_SECOND = 0.075;
static const double ONSET_JITTERS = 5;

ht_front_end_settings ht_front_end_defaults(void) {
    return (ht_front_end_settings){.rate_hz = HT_OPTION_AUTO,
                                   .cutoff_hz = HT_OPTION_AUTO,
                                   .delay_ms = HT_OPTION_AUTO,
                                   .step_ms = HT_OPTION_AUTO,
                                   .history_ms = 300,
                                   .bridge_ms = HT_OPTION_AUTO,
                                   .rest_ms = 250,
                                   .spike_ratio = 1,
                                   .onset_search_ms = 200,
                                   .reach_length = HT_OPTION_AUTO,
                                   .onset_speed = HT_OPTION_AUTO};
}

static const ht_choice *side_choice(size_t index) {
    static const ht_choice sides[] = {{"right", "the joints named right_..."},
                                      {"left", "the joints named left_..."},
                                      {"both", "the features of each hand"}};
    return index < G_N_ELEMENTS(sides) ? &sides[index] : NULL;
}

#define NUMBER(field, lowest, highest)                                                             \
    HT_OPTION_NUMBER, offsetof(ht_front_end_settings, field), .minimum = (lowest),                 \
                                                              .maximum = (highest)

const ht_option ht_front_end_options[] = {
    {"inputs", "SETS",
     "feature sets joined by +, such as vh+fp+pp or zeng (default: the usual ones that the joints "
     "allow)",
     HT_OPTION_TEXT, .offset = offsetof(ht_front_end_settings, sets)},
    {"side", "NAME", "which of two hands to read (default: those that are there)", HT_OPTION_TEXT,
     offsetof(ht_front_end_settings, side), .choice = side_choice},
    {"sample-rate", "HZ", "the even clock that samples are put on; auto is their own rate",
     NUMBER(rate_hz, 1, 20000), .takes_auto = true},
    {"low-pass", "HZ", "cut-off of the causal filter; auto is 25 from 150 Hz on, and 10 at 60 Hz",
     NUMBER(cutoff_hz, 0.1, 10000), .takes_auto = true},
    {"delay", "MS", "of the causal filter, or 0 for none; longer is smoother, and later",
     NUMBER(delay_ms, 0, 2000), .takes_auto = true},
    {"step", "MS", "between two predictions; auto is the whole number of samples nearest to 17",
     NUMBER(step_ms, 0.01, 1000), .takes_auto = true},
    {"history", "MS", "the window of steps that a model sees", NUMBER(history_ms, 0.01, 10000)},
    {"bridge", "MS", "longest gap to bridge; auto is 50, or two samples if that is longer",
     NUMBER(bridge_ms, 0, 2000), .takes_auto = true},
    {"rest", "MS", "how long the hand must stay in a place to rest there",
     NUMBER(rest_ms, 10, 5000)},
    {"spike-ratio", "RATIO",
     "repair a joint that leaves the line between its neighbours by this many times their "
     "distance; 0 repairs nothing, and saves a sample's delay",
     NUMBER(spike_ratio, 0, 1000)},
    {"reach-length", "LENGTH",
     "of a usual reach, in the data's unit; it bounds the minimum-jerk fit",
     NUMBER(reach_length, 1e-12, 1e12), .takes_auto = true},
    {"onset-speed", "SPEED",
     "at which a reach begins, in the data's unit a second; auto is 7.5% of the reach length, or "
     "more if the data jitters",
     NUMBER(onset_speed, 1e-12, 1e12), .takes_auto = true},
    {"onset-search", "MS",
     "how long before the onset the minimum-jerk fit may start; 0 is Zeng's fit",
     NUMBER(onset_search_ms, 0, 1000)},
    {0},
};

typedef struct {
    GArray *intervals, *jolts; /* of each sample; a jolt is a second difference on one axis */
    GArray *extents;           /* of each recording */
} survey;

static double median_of(GArray *values) {
    return ht_quantile((double *)(void *)values->data, values->len, 0.5);
}

static double median_of_three(double a, double b, double c) {
    return fmax(fmin(a, b), fmin(fmax(a, b), c));
}

/* Gives the range, through a median of three that outliers do not pass. */
static double survey_axis(const ht_recording *recording, const ht_skeleton *skeleton,
                          const ht_point_recipe *hand, int axis, GArray *jolts) {
    double low = INFINITY, high = -INFINITY, before = NAN, now = NAN;
    for (size_t at = 0; at < recording->series->count; at++) {
        double after = ht_point_coordinate(hand, recording->joints + at * skeleton->count, axis);
        double jolt = fabs(before - 2 * now + after);
        if (!isnan(jolt)) {
            g_array_append_val(jolts, jolt);
            low = fmin(low, median_of_three(before, now, after));
            high = fmax(high, median_of_three(before, now, after));
        }
        before = now;
        now = after;
    }
    return fmax(high - low, 0);
}

static void survey_recording(const ht_recording *recording, const ht_skeleton *skeleton,
                             const ht_hand_layout *hands, int hand_count, const survey *found) {
    const double *times = recording->series->time_seconds;
    for (size_t at = 1; at < recording->series->count; at++)
        if (times[at] > times[at - 1])
            g_array_append_vals(found->intervals, &(double){times[at] - times[at - 1]}, 1);
    double longest = 0;
    for (int hand = 0; hand < hand_count; hand++) {
        double extent = 0;
        for (int axis = 0; axis < skeleton->axes; axis++)
            extent =
                hypot(extent, survey_axis(recording, skeleton, &hands[hand].recipes[HT_POINT_HAND],
                                          axis, found->jolts));
        longest = fmax(longest, extent);
    }
    if (longest > 0)
        g_array_append_val(found->extents, longest);
}

/* The mean of the usual intervals, since rounded times would bias their median. */
static double rate_of(GArray *intervals) {
    double median = median_of(intervals), sum = 0, count = 0;
    for (guint i = 0; i < intervals->len; i++) {
        double interval = g_array_index(intervals, double, i);
        if (fabs(interval - median) < 0.6 * median) {
            sum += interval;
            count++;
        }
    }
    return ht_option_rounded(count > 0 ? count / sum : 1 / median, 3);
}

static void settle(double *setting, double value) {
    if (*setting == HT_OPTION_AUTO)
        *setting = value;
}

static void settle_times(ht_front_end_settings *settings) {
    double rate = settings->rate_hz, period_ms = 1000 / rate;
    settle(&settings->cutoff_hz,
           ht_option_rounded(fmin(HIGHEST_CUTOFF_HZ, fmax(rate / 6, fmin(HAND_BAND_HZ, rate / 4))),
                             3));
    settle(&settings->delay_ms,
           ht_option_rounded(period_ms * fmax(1, round(DELAY_PERIODS * rate / settings->cutoff_hz)),
                             4));
    settle(&settings->step_ms,
           ht_option_rounded(period_ms * fmax(1, round(USUAL_STEP_MS / period_ms)), 4));
    settle(&settings->bridge_ms, ht_option_rounded(fmax(50, 2 * period_ms), 4));
}

static bool settle_numbers(ht_front_end_settings *settings, const survey *found, ht_error *error) {
    if (settings->rate_hz == HT_OPTION_AUTO && found->intervals->len == 0)
        return ht_fail(error, "no trial has samples at two times; check the column 't'");
    if (settings->reach_length == HT_OPTION_AUTO && found->extents->len == 0)
        return ht_fail(error,
                       "the hand is missing or never moves; check the columns of its joints");
    settle(&settings->rate_hz, rate_of(found->intervals));
    if (settings->rate_hz < 1 || settings->rate_hz > 20000)
        return ht_fail(
            error, "the samples come at %g Hz, and 1 to 20000 Hz can be used; give 't' in seconds",
            settings->rate_hz);
    settle_times(settings);
    settle(&settings->reach_length, ht_option_rounded(median_of(found->extents), 2));
    /* From the median of normal noise's second differences to its standard deviation. */
    double jitter = median_of(found->jolts) / (0.6745 * sqrt(6));
    settle(&settings->onset_speed,
           ht_option_rounded(
               fmax(ONSET_REACHES_PER_SECOND * settings->reach_length,
                    ONSET_JITTERS * ht_forecast_speed_jitter(1 / settings->rate_hz, jitter)),
               2));
    return true;
}

bool ht_front_end_settle(ht_front_end_settings *settings, const ht_skeleton *skeleton,
                         const ht_recording *const *recordings, size_t count, ht_error *error) {
    ht_hand_layout hands[HT_MAX_HANDS];
    int hand_count = ht_hands_find(skeleton, settings->side, hands);
    if (!settings->sets)
        settings->sets = ht_hand_sets_default(ht_hand_points_found(&hands[0]) &
                                              ht_hand_points_found(&hands[hand_count - 1]));
    g_auto(ht_front_plan) checked = {0};
    if (!ht_front_plan_make(settings, skeleton, &checked, error))
        return false;
    g_autoptr(GArray) intervals = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) jolts = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) extents = g_array_new(FALSE, FALSE, sizeof(double));
    survey found = {intervals, jolts, extents};
    for (size_t i = 0; i < count; i++)
        if (recordings[i])
            survey_recording(recordings[i], skeleton, hands, hand_count, &found);
    return settle_numbers(settings, &found, error);
}
