/* DLTdv: a row for each frame, with the columns pt1_cam1_X, pt1_cam1_Y... in an xypts file, or
 * pt1_X, pt1_Y, pt1_Z... in an xyzpts file. */
#include "datasets/import/rows.h"

#include <string.h>

static bool is_key_row(const ht_text *text) {
    const char *first = ht_text_cell(text, 0);
    return text->row.count > 1 && g_ascii_strncasecmp(first, "pt", 2) == 0 &&
           g_regex_match_simple("^pt\\d+(_cam\\d+)?_x$", first, G_REGEX_CASELESS, 0);
}

static bool is_axis_of(const ht_text *text, size_t column, const char *name, int axis) {
    g_autofree char *heading = g_strdup_printf("%s_%c", name, "xyz"[axis]);
    return ht_text_is(text, column + axis, heading);
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    const char *first = ht_text_cell(text, 0);
    bool is_pixels = strchr(first, '_') != strrchr(first, '_');
    int axes = is_pixels || !g_regex_match_simple("_z$", ht_text_cell(text, 2), G_REGEX_CASELESS, 0)
                   ? 2
                   : 3;
    for (size_t column = 0; column < text->row.count; column++) {
        const char *heading = ht_text_cell(text, column);
        g_autofree char *name = g_strndup(heading, MAX(strlen(heading), 2) - 2);
        if (!is_axis_of(text, column, name, 0))
            continue;
        for (int axis = 1; axis < axes; axis++)
            if (!is_axis_of(text, column, name, axis))
                return ht_fail_lone_axis(text, column, error);
        ht_source_add_point(source, "", name, (int)column, axes);
    }
    return ht_source_set_unit(source, is_pixels ? "px" : "", error) && ht_text_next(text, error);
}

const ht_import_format ht_import_dltdv = {
    {"dltdv", "DLTdv xypts or xyzpts CSV"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .plane = "as DLTdv counts them",
    .zeros_are_missing = true,
};
