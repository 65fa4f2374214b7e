#include "kinematics/fitts_classes.h"

#include "core/order.h"

#include <math.h>

enum {
    MOST_LEVELS = 24, /* a quantity with more values was not set but measured, or drawn at random */
    SECTOR_DEGREES = 45,
    OUTLYING_TIME_RATIO = 3,
    OUTLYING_ERROR_RATIO = 5,
};

/* Lengths by their logarithm, so that no unit is too small. */
static double level_of(const ht_fitts_trial *trial, int part) {
    double value = trial->task[part];
    return isnan(value) ? -1 : round(1e4 * (part <= HT_TASK_WIDTH ? log2(value) : value)) / 1e4;
}

static bool is_continuous(const ht_fitts_trial *trials, size_t count, int part) {
    double levels[MOST_LEVELS];
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        if (trials[i].left_out)
            continue;
        double level = level_of(&trials[i], part);
        size_t at = 0;
        while (at < found && levels[at] != level)
            at++;
        if (at == MOST_LEVELS)
            return true;
        levels[at] = level;
        found += at == found;
    }
    return false;
}

static double class_of(const ht_fitts_trial *trial, int part, bool continuous) {
    if (!continuous || isnan(trial->task[part]))
        return level_of(trial, part);
    if (part <= HT_TASK_WIDTH)
        return round(2 * log2(trial->task[part]));
    return fmod(round(trial->task[part] / SECTOR_DEGREES), 360.0 / SECTOR_DEGREES);
}

static int compare_trials(const void *one, const void *other, void *parts) {
    const ht_fitts_trial *first = one, *second = other;
    if (first->group != second->group)
        return first->group - second->group;
    if (first->left_out || second->left_out)
        return !second->left_out - !first->left_out;
    for (int part = 0; part < *(int *)parts; part++)
        if (first->classes[part] != second->classes[part])
            return first->classes[part] < second->classes[part] ? -1 : 1;
    return first->participant - second->participant;
}

void ht_fitts_sort(ht_fitts_trial *trials, size_t count, int parts) {
    g_qsort_with_data(trials, (int)count, sizeof *trials, compare_trials, &parts);
}

bool ht_fitts_share_condition(const ht_fitts_trial *first, const ht_fitts_trial *second,
                              int parts) {
    for (int part = 0; part < parts; part++)
        if (first->classes[part] != second->classes[part])
            return false;
    return true;
}

size_t ht_fitts_run(const ht_fitts_trial *trials, size_t count, int parts) {
    size_t run = 1;
    while (run < count && compare_trials(trials, trials + run, &parts) == 0)
        run++;
    return run;
}

/* Not by standard deviations: among ten trials, none can lie three of them from the mean. */
static const char *outlying(const ht_fitts_trial *trial, double median_seconds,
                            double median_off_centre) {
    if (trial->seconds > OUTLYING_TIME_RATIO * median_seconds)
        return "outlier: over three times the median time";
    if (trial->seconds < median_seconds / OUTLYING_TIME_RATIO)
        return "outlier: under a third of the median time";
    double widths = 2 * trial->task[HT_TASK_WIDTH] / trial->task[HT_TASK_DISTANCE];
    double limit = fmax(0.5, widths) * (trial->travel - trial->overshoot);
    /* Far to the side is no fault where all ends are, as on a tall bar. */
    bool strays = trial->off_centre > OUTLYING_ERROR_RATIO * median_off_centre;
    if ((strays ? trial->off_centre : fabs(trial->overshoot)) > limit)
        return "outlier: off by over half the distance and two widths";
    return NULL;
}

/* Of the member at `offset`. NaN for fewer than three values. */
static double median_of(const ht_fitts_trial *run, size_t count, size_t offset) {
    g_autofree double *values = g_new(double, count);
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        values[known] = G_STRUCT_MEMBER(double, &run[i], offset);
        known += !isnan(values[known]);
    }
    return known > 2 ? ht_quantile(values, known, 0.5) : NAN;
}

static void mark_outliers(ht_fitts *fitts, ht_fitts_trial *run, size_t count, bool keeps) {
    double seconds = median_of(run, count, offsetof(ht_fitts_trial, seconds));
    double off_centre = median_of(run, count, offsetof(ht_fitts_trial, off_centre));
    for (size_t i = 0; i < count; i++) {
        const char *reason = outlying(&run[i], seconds, off_centre);
        run[i].is_outlier = reason != NULL;
        run[i].left_out = keeps ? NULL : reason;
        fitts->outliers += run[i].is_outlier;
    }
}

void ht_fitts_classify(ht_fitts *fitts, bool keeps_outliers) {
    ht_fitts_trial *trials = (ht_fitts_trial *)fitts->trials->data;
    size_t count = fitts->trials->len;
    for (int part = 0; part < (fitts->has_directions ? HT_TASK_PARTS : HT_TASK_INCLINATION);
         part++) {
        fitts->is_continuous[part] = is_continuous(trials, count, part);
        for (size_t i = 0; i < count; i++)
            trials[i].classes[part] = class_of(&trials[i], part, fitts->is_continuous[part]);
    }
    ht_fitts_sort(trials, count, HT_TASK_INCLINATION);
    for (size_t i = 0, run = 0; i < count; i += run) {
        run = ht_fitts_run(trials + i, count - i, HT_TASK_INCLINATION);
        if (!trials[i].left_out)
            mark_outliers(fitts, trials + i, run, keeps_outliers);
    }
    ht_fitts_sort(trials, count, HT_TASK_INCLINATION);
}
