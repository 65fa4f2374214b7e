/* TRC: a row of keys, a row of their values, a row of marker names, and a row X1 Y1 Z1 X2... */
#include "datasets/import/rows.h"

static bool is_key_row(const ht_text *text) {
    return ht_text_is(text, 0, "Frame#") && ht_text_is(text, 1, "Time");
}

static const char *header_value(const ht_text *text, const char *key) {
    size_t back = ht_text_find_above(text, "DataRate");
    for (size_t column = 0; *ht_text_above(text, back, column); column++)
        if (g_ascii_strcasecmp(ht_text_above(text, back, column), key) == 0)
            return ht_text_above(text, back - 1, column);
    return "";
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    source->frame_column = 0;
    source->time_column = 1;
    source->frames_per_second = ht_text_positive(header_value(text, "DataRate"));
    source->declared_frames = ht_text_positive(header_value(text, "NumFrames"));
    if (!*header_value(text, "Units") && !source->settings->unit)
        return ht_fail(error, "its header lacks DataRate or Units; restore it, or give --unit");
    if (!ht_source_set_unit(source, header_value(text, "Units"), error))
        return false;
    /* Some writers leave no empty cells between the names. */
    bool is_packed = *ht_text_cell(text, 2) && *ht_text_cell(text, 3);
    size_t names = text->row.count - 2;
    if (!ht_text_next_heading(text, error))
        return false;
    bool has_axis_row =
        ht_text_column(text, "X1") != HT_NO_COLUMN || (text->row.cells && !*ht_text_cell(text, 0));
    size_t count = MAX(is_packed ? names : (names + 2) / 3, has_axis_row ? text->row.count / 3 : 0);
    for (size_t i = 0; i < names; i++)
        if (!is_packed && i % 3 && *ht_text_above(text, 1, 2 + i))
            return ht_fail(error, "the name '%.40s' is not above a column X; move it there",
                           ht_text_above(text, 1, 2 + i));
    for (size_t i = 0; i < count; i++) {
        const char *name = ht_text_above(text, 1, 2 + (is_packed ? i : 3 * i));
        ht_source_add_point(source, "", name, (int)(2 + 3 * i), 3)->is_unlabelled =
            !*name || *name == '*';
    }
    source->width = 2 + 3 * count;
    return !has_axis_row || ht_text_next(text, error);
}

const ht_import_format ht_import_trc = {
    {"trc", "TRC, as Cortex and OpenSim write it"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .first_frame = 1,
    .zeros_are_missing = true,
    .is_ragged = true,
    .has_stray_markers = true,
};
