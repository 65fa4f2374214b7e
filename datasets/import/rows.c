#include "datasets/import/rows.h"

#include "datasets/samples.h"

#include <math.h>
#include <stdio.h>

bool ht_row_has_axes(const ht_text *text, size_t column, int axes) {
    for (int axis = 0; axis < axes; axis++)
        if (!ht_text_is(text, column + axis, HT_AXIS_NAMES[axis]))
            return false;
    return true;
}

bool ht_fail_lone_axis(const ht_text *text, size_t column, ht_error *error) {
    return ht_fail(error,
                   "line %zu: column %zu, '%.40s', is not followed by its other axes; put them "
                   "right after it, or remove it",
                   text->row.line, column + 1, ht_text_cell(text, column));
}

static bool fail_short(const ht_source *source, ht_error *error) {
    return ht_fail(error, "line %zu has only %zu of the header's %zu cells; complete or remove it",
                   source->text->row.line, source->text->written, source->width);
}

static bool read_required(ht_text *text, int column, const char *what, double *value,
                          ht_error *error) {
    return ht_text_number(text, column, value, error) &&
           (!isnan(*value) || ht_fail(error, "line %zu has no %s; fill it in or remove the row",
                                      text->row.line, what));
}

bool ht_row_stamp(ht_source *source, ht_stamp *stamp, ht_error *error) {
    ht_text *text = source->text;
    *stamp = (ht_stamp){NAN, NAN, .line = text->row.line};
    if (text->row.count > source->width &&
        !(source->format->has_stray_markers && (text->row.count - source->width) % 3 == 0))
        return ht_fail(error,
                       "line %zu has '%.40s' beyond the header's %zu columns; remove it, or if "
                       "commas also mark decimals, export with another delimiter",
                       text->row.line, text->row.cells[text->row.count - 1], source->width);
    if (text->written < source->width && !source->format->is_ragged)
        return fail_short(source, error);
    if (source->frame_column != HT_NO_COLUMN &&
        !read_required(text, source->frame_column, "frame number", &stamp->frame, error))
        return false;
    double time = 0;
    if (source->time_column == HT_NO_COLUMN)
        return true;
    if (!read_required(text, source->time_column, "time", &time, error))
        return false;
    ht_stamp_set_time(stamp, ht_text_cell(text, source->time_column), time,
                      source->time_units_per_second);
    return true;
}

bool ht_row_points(ht_source *source, size_t first, size_t count, ht_error *error) {
    ht_text *text = source->text;
    for (size_t i = first; i < first + count; i++) {
        const ht_source_point *point = ht_source_point_at(source, i);
        /* A row may end between points. One that ends inside a point is cut off or has shifted. */
        if (point->columns[source->axes - 1] >= (int)text->written &&
            point->columns[0] < (int)text->row.count)
            return fail_short(source, error);
        for (int part = 0; point->is_wanted && part < HT_POINT_PARTS; part++)
            if (point->columns[part] != HT_NO_COLUMN &&
                !ht_text_number(text, point->columns[part], &source->values[i][part], error))
                return false;
    }
    return true;
}

static bool ends_in_a_number(const char *path) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    int last = fseek(file, -1, SEEK_END) == 0 ? fgetc(file) : EOF;
    fclose(file);
    return g_ascii_isdigit(last) || last == '.';
}

bool ht_rows_read_until(ht_source *source, bool (*is_end)(const ht_text *text), ht_error *error) {
    ht_text *text = source->text;
    bool is_counted = source->frame_column == HT_NO_COLUMN && source->time_column == HT_NO_COLUMN;
    double frame = source->format->first_frame;
    size_t short_line = 0;
    while (text->row.cells && !(is_end && is_end(text))) {
        short_line = text->written < source->width ? text->row.line : 0;
        ht_stamp stamp;
        if (!ht_row_stamp(source, &stamp, error) ||
            !ht_row_points(source, 0, source->points->len, error))
            return false;
        /* Where rows are all the clock there is, a row of empty cells is a frame too. */
        frame += (double)text->blank_rows;
        if (is_counted)
            stamp.frame = frame++;
        if (!source->take(source->taker, &stamp, error) || !ht_text_next(text, error))
            return false;
    }
    /* A short row is no fault, but one that also lacks its line end may have lost digits. */
    return !short_line || text->row.cells || !ends_in_a_number(source->path) ||
           ht_fail(error, "breaks off in line %zu; copy the file again, or remove that line",
                   short_line);
}

bool ht_rows_read(ht_source *source, ht_error *error) {
    return ht_rows_read_until(source, NULL, error);
}
