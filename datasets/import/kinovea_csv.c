/* Kinovea's trajectories as CSV: Time, then OBJECT/POINT/X and OBJECT/POINT/Y for each point. A
 * plain trajectory's only point is called 0. */
#include "datasets/import/rows.h"

#include <string.h>

/* The heading before its last part, if that is `axis`; else NULL. Sets the unit. */
static char *point_of(const char *cell, char axis, char **unit) {
    g_autofree char *heading = g_strdup(cell);
    *unit = g_strdup(ht_heading_cut_unit(heading));
    char *slash = strrchr(heading, '/');
    if (!slash || g_ascii_tolower(slash[1]) != axis || slash[2])
        return NULL;
    *slash = '\0';
    return g_steal_pointer(&heading);
}

static bool is_key_row(const ht_text *text) {
    if (g_ascii_strncasecmp(ht_text_cell(text, 0), "Time", 4) != 0)
        return false;
    g_autofree char *unit = NULL, *name = point_of(ht_text_cell(text, 1), 'x', &unit);
    return name;
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    for (size_t column = 1; column < text->row.count; column++) {
        g_autofree char *unit = NULL, *name = point_of(ht_text_cell(text, column), 'x', &unit);
        g_autofree char *y_unit = NULL;
        g_autofree char *y_name = point_of(ht_text_cell(text, column + 1), 'y', &y_unit);
        if (!name)
            continue;
        if (g_strcmp0(name, y_name) != 0)
            return ht_fail_lone_axis(text, column, error);
        if (g_str_has_suffix(name, "/0"))
            name[strlen(name) - 2] = '\0';
        ht_source_add_point(source, "", name, (int)column, 2);
        if (!ht_source_set_unit(source, unit, error) || !ht_source_set_unit(source, y_unit, error))
            return false;
    }
    g_autofree char *time = g_strdup(ht_text_cell(text, 0));
    return ht_source_set_time_unit(source, 0, ht_heading_cut_unit(time), error) &&
           ht_text_next(text, error);
}

const ht_import_format ht_import_kinovea_csv = {
    {"kinovea-csv", "Kinovea's CSV of trajectories"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .plane = "y up",
};
