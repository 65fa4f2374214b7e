#include "report/cautions.h"

#include "core/order.h"
#include "report/overview.h"
#include "report/page.h"
#include "report/wording.h"

/* A standstill stays within a share of the movement's extent. The slow ends of a single reach take
 * an eighth of its time each. */
static const double STILL_SHARE = 0.02, LEAST_STILL_SECONDS = 0.7, LEAST_STILL_PART = 0.25;
/* Ratios. Units of length differ by ten or more. */
static const double OTHER_SCALE = 8, OTHER_RATE = 1.1;

static double curve_distance(const ht_movement_summary *movement, int from, int to) {
    double squares = 0;
    for (int axis = 0; axis < movement->axes; axis++)
        squares += pow(movement->position[axis][to] - movement->position[axis][from], 2);
    return sqrt(squares);
}

static double extent_of(const ht_movement_summary *movement) {
    double extent = 0;
    for (int point = 1; point < HT_CURVE_POINTS; point++)
        extent = fmax(extent, curve_distance(movement, 0, point));
    return extent;
}

/* 0 if it has none. */
static double standstill_seconds(const ht_movement_summary *movement) {
    double radius = STILL_SHARE * extent_of(movement);
    int longest = 0;
    for (int from = 0; from + longest + 1 < HT_CURVE_POINTS; from++) {
        int to = from;
        while (to + 1 < HT_CURVE_POINTS && curve_distance(movement, from, to + 1) <= radius)
            to++;
        longest = MAX(longest, to - from);
    }
    double part = longest / (HT_CURVE_POINTS - 1.0), seconds = part * movement->duration_seconds;
    return part >= LEAST_STILL_PART && seconds >= LEAST_STILL_SECONDS ? seconds : 0;
}

static char *trial_phrase(const ht_report_trial *trial) {
    g_autofree char *name = ht_quoted(trial->trial ? trial->trial : trial->source);
    g_autofree char *person = trial->participant ? ht_quoted(trial->participant) : NULL;
    return g_strconcat(name, person ? " of " : NULL, person, NULL);
}

static void warn_of_standstills(GArray *answer, const ht_report_input *input) {
    if (!input->segmenting || g_str_equal(input->segmenting->segment, "none"))
        return;
    const ht_report_trial *worst = NULL;
    double longest = 0;
    size_t count = 0, movements = 0;
    for (size_t i = 0; i < input->trial_count; i++) {
        const ht_movement_summary *movement = ht_used_movement(&input->trials[i]);
        double seconds = movement && movement->given_ends < 2 ? standstill_seconds(movement) : 0;
        movements += movement != NULL;
        count += seconds > 0;
        worst = seconds > longest ? &input->trials[i] : worst;
        longest = fmax(longest, seconds);
    }
    if (!worst)
        return;
    g_autofree char *name = trial_phrase(worst);
    ht_state(answer, HT_SAY_WARNING,
             "In %zu of %s the hand stands still for long, and then moves again: for %s s in trial "
             "%s. That counts as a pause within the movement. If the motion before or after it is "
             "no part of the reach, give onset_time and offset_time, or use --split-trials.",
             count, ht_counted(movements, "movement").text, ht_fixed(longest, 1).text, name);
}

static void warn_of_picture_sizes(GArray *answer, const ht_report_input *input) {
    const ht_report_trial *first = NULL;
    for (const ht_report_trial *trial = input->trials; trial < input->trials + input->trial_count;
         trial++) {
        if (!ht_used_movement(trial) || trial->placement || !trial->width)
            continue;
        first = first ? first : trial;
        if (trial->width == first->width && trial->height == first->height)
            continue;
        g_autofree char *one = ht_quoted(first->source), *other = ht_quoted(trial->source);
        ht_state(answer, HT_SAY_WARNING,
                 "The clips differ in size: %s is %dx%d, and %s is %dx%d. Unless one is only a "
                 "crop of the other's view, their pixels are different lengths, and so are all "
                 "distances and speeds. Calibrate each set-up, or film all alike.",
                 one, first->width, first->height, other, trial->width, trial->height);
        return;
    }
}

/* The names of the groups whose medians are the least and the greatest. */
typedef struct {
    const char *low_name, *high_name;
    double low, high;
} median_range;

static median_range range_of_medians(const ht_report_input *input, size_t name_offset,
                                     double (*measure)(const ht_movement_summary *)) {
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t i = 0; i < input->trial_count; i++) {
        char *name = G_STRUCT_MEMBER(char *, &input->trials[i], name_offset);
        const ht_movement_summary *movement = ht_used_movement(&input->trials[i]);
        if (!name || !movement)
            continue;
        GArray *values = g_hash_table_lookup(by_name, name);
        if (!values) {
            g_hash_table_insert(by_name, name, values = g_array_new(FALSE, FALSE, sizeof(double)));
            g_ptr_array_add(groups, values);
            g_ptr_array_add(names, name);
        }
        g_array_append_vals(values, &(double){measure(movement)}, 1);
    }
    median_range range = {.low = INFINITY, .high = 0};
    for (guint i = 0; i < groups->len; i++) {
        const GArray *values = groups->pdata[i];
        double median = ht_quantile((double *)values->data, values->len, 0.5);
        if (median < range.low)
            range = (median_range){names->pdata[i], range.high_name, median, range.high};
        if (median > range.high)
            range = (median_range){range.low_name, names->pdata[i], range.low, median};
    }
    return range;
}

static void warn_of_scales(GArray *answer, const ht_report_input *input) {
    median_range extents =
        range_of_medians(input, offsetof(ht_report_trial, participant), extent_of);
    if (!(extents.high > OTHER_SCALE * extents.low))
        return;
    g_autofree char *low = ht_quoted(extents.low_name), *high = ht_quoted(extents.high_name);
    ht_state(answer, HT_SAY_WARNING,
             "A typical movement covers %s for participant %s, and %s for %s. Check that all "
             "positions are in one unit.",
             ht_significant(extents.high, 3).text, high, ht_significant(extents.low, 3).text, low);
}

static double rate_of(const ht_movement_summary *movement) {
    return movement->rate_hz;
}

static void warn_of_rates(GArray *answer, const ht_report_input *input) {
    median_range rates = range_of_medians(input, offsetof(ht_report_trial, condition), rate_of);
    if (!(rates.high > OTHER_RATE * rates.low))
        return;
    g_autofree char *low = ht_quoted(rates.low_name), *high = ht_quoted(rates.high_name);
    ht_state(answer, HT_SAY_WARNING,
             "The conditions were sampled at different rates: %s at %s Hz, and %s at %s Hz. That "
             "alone changes numOfPoints and the noise in the accelerations, so what differs may be "
             "only the recordings.",
             low, ht_significant(rates.low, 3).text, high, ht_significant(rates.high, 3).text);
}

void ht_state_cautions(GArray *answer, const ht_report_input *input) {
    warn_of_picture_sizes(answer, input);
    warn_of_scales(answer, input);
    warn_of_rates(answer, input);
    warn_of_standstills(answer, input);
}
