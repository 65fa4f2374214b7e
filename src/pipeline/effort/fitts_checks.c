#include "pipeline/effort/fitts_checks.h"

#include "core/order.h"

#include <math.h>

enum {
    FEWEST_TO_JUDGE_UNITS = 5,
    FEWEST_TO_JUDGE_SIGNS = 50,
};

static double time_of(const ht_fitts_log *given, size_t row) {
    return given->trials[row].seconds;
}

static double widths_of(const ht_fitts_log *given, size_t row) {
    return given->trials[row].task[HT_TASK_DISTANCE] / given->trials[row].task[HT_TASK_WIDTH];
}

static double span_share_of(const ht_fitts_log *given, size_t row) {
    return given->spans[row] / given->trials[row].task[HT_TASK_DISTANCE] /
           given->columns->place_scale;
}

static double error_share_of(const ht_fitts_log *given, size_t row) {
    const ht_fitts_trial *trial = &given->trials[row];
    return fabs(trial->overshoot / (trial->travel - trial->overshoot));
}

static double median(const ht_fitts_log *given, const GArray *rows,
                     double (*of)(const ht_fitts_log *, size_t)) {
    g_autofree double *values = g_new(double, rows->len);
    size_t count = 0;
    for (guint i = 0; i < rows->len; i++) {
        values[count] = of(given, g_array_index(rows, size_t, i));
        count += !isnan(values[count]);
    }
    return ht_quantile(values, count, 0.5);
}

/* No study varies a direction within 2 pi degrees of 0 only. */
static bool check_degrees(const ht_fitts_log *given, const GArray *rows, ht_fitts_column column,
                          ht_task_part part, ht_error *error) {
    if (column.index == HT_NO_COLUMN || column.unit)
        return true;
    double least = INFINITY, most = -INFINITY;
    for (guint i = 0; i < rows->len; i++) {
        double degrees = remainder(given->trials[g_array_index(rows, size_t, i)].task[part], 360);
        least = fmin(least, degrees);
        most = fmax(most, degrees);
    }
    const ht_header *header = given->header;
    return !(most > least) || fmax(most, -least) > 6.3 ||
           ht_fail(error,
                   "%s: column '%s' only runs from %.3g to %.3g, as radians would; end its name in "
                   "_rad or _deg",
                   header->path, header->names[column.index], least, most);
}

static bool check_units(const ht_fitts_log *given, const GArray *rows, ht_error *error) {
    const ht_header *header = given->header;
    double seconds = median(given, rows, time_of), widths = median(given, rows, widths_of);
    double span = median(given, rows, span_share_of), off = median(given, rows, error_share_of);
    if (seconds > 30 || seconds < 0.03)
        return ht_fail(error,
                       "%s: by column '%s' a usual movement takes %g s; state the right unit with "
                       "--time-unit s or ms, or at the end of the column's name",
                       header->path, header->names[given->columns->time.index], seconds);
    if (widths < 0.5 || widths > 500)
        return ht_fail(error,
                       "%s: a usual target is %.3g widths away, so distance and width cannot be in "
                       "one unit; end their names in their units, as in target_width_mm",
                       header->path, widths);
    if (span < 2.0 / 3 || span > 1.5)
        return ht_fail(error,
                       "%s: from the start to the target is usually %.3g times the column '%s'; "
                       "give start, end and target in one frame, end the names of distance and "
                       "width in their unit (_mm), and state the positions' with --length-unit",
                       header->path, span, header->names[given->columns->distance.index]);
    return !(off > 0.5) ||
           ht_fail(error,
                   "%s: a usual movement ends %.0f%% of the distance from its target; give the "
                   "target in the end points' own frame and unit",
                   header->path, 100 * off);
}

/* Logs that were joined may differ in their units, and the median of all hides the smaller part. */
bool ht_fitts_check_levels(const ht_fitts_log *given, const GArray *rows, int column,
                           const GPtrArray *levels, size_t offset, ht_error *error) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    for (guint i = 0; i < levels->len; i++)
        g_ptr_array_add(parts, g_array_new(FALSE, FALSE, sizeof(size_t)));
    for (guint i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        g_array_append_val(parts->pdata[G_STRUCT_MEMBER(int, &given->trials[row], offset)], row);
    }
    for (guint i = 0; levels->len > 1 && i < levels->len; i++) {
        const GArray *part = parts->pdata[i];
        if (part->len >= FEWEST_TO_JUDGE_UNITS && !check_units(given, part, error)) {
            ht_error_prefix(error,
                            "convert or exclude the rows of %s '%s', which are unlike the rest",
                            given->header->names[column], (const char *)levels->pdata[i]);
            return false;
        }
    }
    return true;
}

/* Distances from the centre scatter only 0.6 times as widely as signed errors do. */
static bool check_overshoots(const ht_fitts_log *given, const GArray *rows, ht_error *error) {
    size_t long_ones = 0;
    for (guint i = 0; i < rows->len; i++) {
        double overshoot = given->trials[g_array_index(rows, size_t, i)].overshoot;
        if (overshoot < 0)
            return true;
        long_ones += overshoot > 0;
    }
    const ht_header *header = given->header;
    return given->columns->has_ends || long_ones < FEWEST_TO_JUDGE_SIGNS ||
           ht_fail(error,
                   "%s: column '%s' is never negative, so it seems to have lost its sign, which "
                   "would raise throughput; write movements that fell short as negative, or give "
                   "the start, end and target",
                   header->path, header->names[given->columns->overshoot.index]);
}

bool ht_fitts_check(const ht_fitts_log *given, const GArray *rows, ht_error *error) {
    return check_units(given, rows, error) &&
           check_degrees(given, rows, given->columns->inclination, HT_TASK_INCLINATION, error) &&
           check_degrees(given, rows, given->columns->azimuth, HT_TASK_AZIMUTH, error) &&
           check_overshoots(given, rows, error);
}
