/* Tracker, of Open Source Physics: perhaps a row of track names, then t, and for each track the
 * columns that the user chose, with x and y among them. */
#include "datasets/import/rows.h"

static bool is_heading(const ht_text *text, size_t column, const char *name) {
    g_autofree char *heading = g_strdup(ht_text_cell(text, column));
    ht_heading_cut_unit(heading);
    return g_ascii_strcasecmp(heading, name) == 0;
}

/* The first such column from `column` on, or the row's count. */
static size_t find_heading(const ht_text *text, size_t column, const char *name) {
    while (column < text->row.count && !is_heading(text, column, name))
        column++;
    return column;
}

static bool is_key_row(const ht_text *text) {
    return is_heading(text, 0, "t") && find_heading(text, 1, "x") < text->row.count;
}

static bool take_unit(ht_source *source, size_t column, ht_error *error) {
    g_autofree char *heading = g_strdup(ht_text_cell(source->text, column));
    const char *unit = ht_heading_cut_unit(heading);
    return column == 0 ? ht_source_set_time_unit(source, 0, *unit ? unit : "s", error)
                       : ht_source_set_unit(source, unit, error);
}

/* A name stands above its track's first column, or a lone track's above t. */
static const char *track_name(const ht_text *text, size_t column, size_t first_column) {
    while (column > first_column && !*ht_text_above(text, 1, column))
        column--;
    return ht_text_above(text, 1, column);
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    int axes = find_heading(text, 1, "z") < text->row.count ? 3 : 2;
    for (size_t x = 0, from = 0; (x = find_heading(text, from, "x")) < text->row.count;
         from = x + axes) {
        if (!is_heading(text, x + 1, "y") || (axes == 3 && !is_heading(text, x + 2, "z")))
            return ht_fail_lone_axis(text, x, error);
        ht_source_add_point(source, "", track_name(text, x, from), (int)x, axes);
        if (!take_unit(source, x, error) || !take_unit(source, x + 1, error))
            return false;
    }
    /* With several tracks, each has a column of frames, which is empty where the track is. */
    if (source->points->len == 1)
        source->frame_column = ht_text_column(text, "frame");
    return take_unit(source, 0, error) && ht_text_next(text, error);
}

const ht_import_format ht_import_tracker = {
    {"tracker", "Tracker's text, with the columns t, x and y"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .plane = "y up",
    .is_ragged = true,
};
