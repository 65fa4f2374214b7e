/* Qualisys Track Manager's 3D export: rows of a key and its values, then millimetres. The row of
 * column names, and the columns Frame and Time, are each optional. */
#include "datasets/import/rows.h"

static bool is_key_row(const ht_text *text) {
    return ht_text_is(text, 0, "MARKER_NAMES") && text->row.count > 1;
}

static double header_number(const ht_text *text, const char *key) {
    return ht_text_positive(ht_text_above(text, ht_text_find_above(text, key), 1));
}

static bool place_by_names(ht_source *source, ht_error *error) {
    const ht_text *text = source->text;
    source->frame_column = ht_text_column(text, "Frame");
    source->time_column = ht_text_column(text, "Time");
    size_t column = 0;
    for (guint i = 0; i < source->points->len; i++) {
        ht_source_point *point = ht_source_point_at(source, i);
        for (int axis = 0; axis < 3; axis++) {
            g_autofree char *heading = g_strdup_printf("%s %c", point->name, "XYZ"[axis]);
            while (column < text->row.count && !ht_text_is(text, column, g_strchug(heading)))
                column++;
            if (column == text->row.count)
                return ht_fail(error, "line %zu lacks the column '%s'; export the file again",
                               text->row.line, heading);
            point->columns[axis] = (int)column++;
        }
    }
    source->width = text->row.count;
    return true;
}

static bool place_by_count(ht_source *source, ht_error *error) {
    const ht_text *text = source->text;
    size_t coordinates = 3 * (size_t)source->points->len;
    source->width = text->row.count;
    if (source->width != coordinates && source->width != coordinates + 2)
        return ht_fail(error,
                       "line %zu has %zu cells for %u markers; export it with column headers",
                       text->row.line, source->width, source->points->len);
    if (source->width == coordinates)
        return true;
    source->frame_column = 0;
    source->time_column = 1;
    for (guint i = 0; i < source->points->len; i++)
        for (int axis = 0; axis < 3; axis++)
            ht_source_point_at(source, i)->columns[axis] += 2;
    return true;
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    source->frames_per_second = header_number(text, "FREQUENCY");
    source->declared_frames = header_number(text, "NO_OF_FRAMES");
    for (size_t column = 1; column < text->row.count; column++)
        ht_source_add_point(source, "", ht_text_cell(text, column), 3 * ((int)column - 1), 3);
    do {
        if (!ht_text_next(text, error))
            return false;
    } while (ht_text_is(text, 0, "TRAJECTORY_TYPES") || ht_text_is(text, 0, "EVENT"));
    if (!text->row.cells)
        return true;
    if (ht_text_is(text, 0, "Frame") || g_str_has_suffix(ht_text_cell(text, 0), " X"))
        return place_by_names(source, error) && ht_text_next(text, error);
    return place_by_count(source, error);
}

const ht_import_format ht_import_qualisys = {
    {"qualisys", "Qualisys TSV of 3D markers"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .unit = "mm",
    .first_frame = 1,
    .zeros_are_missing = true,
};
