#include "pipeline/effort/fitts_columns.h"

#include "geometry/calibration.h"
#include "pipeline/trials/length_unit.h"

#include <string.h>

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *const LENGTH_UNITS[] = {"m", "cm", "mm", HT_PIXELS, NULL};
static const char *const TIME_UNITS[] = {"s", "ms", NULL};
static const char *const ANGLE_UNITS[] = {"deg", "rad", NULL};
static const char *const NO_UNITS[] = {NULL};

/* The unit in which a name such as mt_ms, MT (ms) or MT[ms] ends. `stem` receives the rest, without
 * underscores, so that start_x is startX. The caller frees it. */
static const char *split_name(const char *key, const char *const *units, char **stem) {
    g_auto(GStrv) words = g_strsplit_set(key, "_()[]", -1);
    guint count = g_strv_length(words);
    while (count > 0 && !*words[count - 1])
        count--;
    while (*units && !(count > 1 && g_str_equal(words[count - 1], *units)))
        units++;
    if (*units)
        *words[count - 1] = '\0';
    *stem = g_strjoinv("", words);
    return *units;
}

/* The column of the first of `stems` that has one with values. */
static ht_fitts_column find(const ht_table *table, const char *const *stems, const char *ending,
                            const char *const *units) {
    for (; *stems; stems++) {
        g_autofree char *wanted = g_strconcat(*stems, ending, NULL);
        for (int column = 0; column < table->header->count; column++) {
            g_autofree char *stem = NULL;
            const char *unit = split_name(table->header->keys[column], units, &stem);
            if (g_str_equal(stem, wanted) && !ht_table_column_is_empty(table, column))
                return (ht_fitts_column){column, unit};
        }
    }
    return (ht_fitts_column){HT_NO_COLUMN, NULL};
}

static bool override(const ht_header *header, const char *name, const char *const *units,
                     ht_fitts_column *column, ht_error *error) {
    if (!name)
        return true;
    if (!ht_header_require(header, name, &column->index, error))
        return false;
    g_autofree char *stem = NULL;
    column->unit = split_name(header->keys[column->index], units, &stem);
    return true;
}

static int count_axes(const ht_fitts_column *place) {
    int axes = 0;
    while (axes < HT_MAX_AXES && place[axes].index != HT_NO_COLUMN)
        axes++;
    return axes;
}

static void find_places(const ht_table *table, ht_fitts_columns *columns) {
    const char *const *stems[] = {LIST("start"), LIST("end"), LIST("object", "target")};
    int axes[HT_PLACES];
    for (int place = 0; place < HT_PLACES; place++) {
        for (int axis = 0; axis < HT_MAX_AXES; axis++)
            columns->places[place][axis] =
                find(table, stems[place], HT_AXIS_NAMES[axis], LENGTH_UNITS);
        axes[place] = count_axes(columns->places[place]);
    }
    columns->axes = axes[HT_PLACE_START] == axes[HT_PLACE_TARGET] ? axes[HT_PLACE_START] : 0;
    columns->has_ends = columns->axes && axes[HT_PLACE_END] == columns->axes;
    if (columns->has_ends || columns->overshoot.index != HT_NO_COLUMN)
        return;
    if (axes[HT_PLACE_TARGET] == 3 && axes[HT_PLACE_END] == 2)
        columns->why_no_ends = "the target has a z and the end points have none; make the table "
                               "with --feature-set extended";
    else if (axes[HT_PLACE_START] && axes[HT_PLACE_END] && axes[HT_PLACE_TARGET])
        columns->why_no_ends = "the start, the end and the target must have the same axes";
    else
        columns->why_no_ends = "it needs the columns startX, endX and object_x with their other "
                               "axes, or a column overshoot";
}

static bool settle_place_unit(const ht_table *table, const char *option, ht_fitts_columns *columns,
                              ht_error *error) {
    const char *stated[4 + HT_PLACES * HT_MAX_AXES] = {
        NULL, option, ht_length_unit_of_result(table->header->path),
        columns->has_ends ? NULL : columns->overshoot.unit};
    if (!ht_length_unit_of_table(table, &stated[0], error))
        return false;
    for (int i = 0; i < HT_PLACES * HT_MAX_AXES; i++)
        stated[4 + i] = columns->places[i / HT_MAX_AXES][i % HT_MAX_AXES].unit;
    for (size_t i = 0; i < G_N_ELEMENTS(stated); i++) {
        if (stated[i] && columns->place_unit && !g_str_equal(stated[i], columns->place_unit))
            return ht_fail(error,
                           "%s: its positions are said to be in %s and in %s; make the columns' "
                           "names, '" HT_LENGTH_UNIT "', --length-unit and run.json agree",
                           table->header->path, columns->place_unit, stated[i]);
        columns->place_unit = stated[i] ? stated[i] : columns->place_unit;
    }
    return true;
}

/* NaN unless both are the same, or both metric. */
static double conversion(const char *from, const char *to) {
    double ratio = ht_metres_per_unit(from) / ht_metres_per_unit(to);
    return g_strcmp0(from, to) == 0 ? 1 : isnormal(ratio) ? ratio : NAN;
}

static bool settle_lengths(const ht_header *header, ht_fitts_columns *columns, ht_error *error) {
    if (!columns->distance.unit)
        columns->distance.unit = columns->place_unit;
    if (!columns->width.unit)
        columns->width.unit = columns->place_unit;
    const char *distance = columns->distance.unit, *width = columns->width.unit;
    columns->width_scale = conversion(width, distance);
    columns->place_scale = columns->place_unit ? conversion(distance, columns->place_unit) : 1;
    if (isnan(columns->place_scale) && !columns->has_ends && !columns->why_no_ends)
        columns->why_no_ends = "the overshoot and the distance must both be in pixels, or both in "
                               "m, cm or mm";
    return !isnan(columns->width_scale) ||
           ht_fail(error,
                   "%s: has the distance in %s and the width in %s; give both in one unit, and end "
                   "both names in it, as in target_distance_mm and target_width_mm",
                   header->path, distance ? distance : "no stated unit",
                   width ? width : "no stated unit");
}

static bool settle_time(const ht_header *header, const char *option, ht_fitts_columns *columns,
                        ht_error *error) {
    const char *name = header->names[columns->time.index], *unit = columns->time.unit;
    if (unit && option && !g_str_equal(unit, option))
        return ht_fail_usage(error,
                             "%s: the column '%s' is in %s by its name; leave out --time-unit",
                             header->path, name, unit);
    columns->time.unit = unit ? unit : option ? option : "s";
    columns->seconds_per_unit = g_str_equal(columns->time.unit, "ms") ? 1e-3 : 1;
    return true;
}

static bool require(const ht_header *header, ht_fitts_column column, const char *name,
                    const char *option, ht_error *error) {
    return column.index != HT_NO_COLUMN ||
           ht_fail(error,
                   "%s: has no column '%s' with values; add it, or name yours with --%s-column",
                   header->path, name, option);
}

bool ht_fitts_columns_find(const ht_table *table, const ht_settings *settings,
                           ht_fitts_columns *columns, ht_error *error) {
    const ht_header *header = table->header;
    const ht_fitts_settings *options = &settings->fitts;
    *columns = (ht_fitts_columns){
        .time = find(table, LIST("movementtime", "mt"), "", TIME_UNITS),
        .distance = find(table, LIST("targetdistance", "distance", "amplitude", "a", "d"), "",
                         LENGTH_UNITS),
        .width = find(table, LIST("targetwidth", "width", "w"), "", LENGTH_UNITS),
        .overshoot = find(table, LIST("overshoot"), "", LENGTH_UNITS),
        .inclination = find(table, LIST("inclination"), "", ANGLE_UNITS),
        .azimuth = find(table, LIST("azimuth"), "", ANGLE_UNITS),
        .hit = find(table, LIST("hit"), "", NO_UNITS),
        .miss = find(table, LIST("miss"), "", NO_UNITS),
        .participant = find(table, HT_PEOPLE_COLUMNS, "", NO_UNITS).index,
        .by = HT_NO_COLUMN,
        .exclude = ht_header_find(header, "exclude"),
    };
    find_places(table, columns);
    return override(header, options->time_column, TIME_UNITS, &columns->time, error) &&
           override(header, options->distance_column, LENGTH_UNITS, &columns->distance, error) &&
           override(header, options->width_column, LENGTH_UNITS, &columns->width, error) &&
           (!options->by || ht_header_require(header, options->by, &columns->by, error)) &&
           (columns->axes ||
            require(header, columns->distance, "target_distance", "distance", error)) &&
           require(header, columns->width, "target_width", "width", error) &&
           require(header, columns->time, "movementTime", "time", error) &&
           settle_time(header, options->time_unit, columns, error) &&
           settle_place_unit(table, settings->stated_unit, columns, error) &&
           settle_lengths(header, columns, error);
}
