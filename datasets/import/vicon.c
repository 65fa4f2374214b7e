/* Vicon Nexus writes sections (Devices, Model Outputs, Trajectories...), each with a title, a rate,
 * and rows of names, axes and units. */
#include "datasets/import/rows.h"

static bool is_key_row(const ht_text *text) {
    return ht_text_is(text, 0, "Frame") &&
           (ht_text_is(text, 1, "Sub Frame") || ht_text_is(text, 1, "Sub_Frame"));
}

static bool is_other_section(const ht_text *text) {
    static const char *const titles[] = {"Devices",  "Joints",       "Model Outputs",
                                         "Segments", "Trajectories", "Events"};
    for (size_t i = 0; text->row.count == 1 && i < G_N_ELEMENTS(titles); i++)
        if (ht_text_is(text, 0, titles[i]))
            return true;
    return false;
}

static bool find_trajectories(ht_text *text, ht_error *error) {
    while (!is_key_row(text) || ht_text_find_above(text, "Trajectories") != 3) {
        bool is_heading = text->row.count == 1 || !g_ascii_isdigit(*ht_text_cell(text, 0));
        if (!(is_heading ? ht_text_next_heading(text, error) : ht_text_next(text, error)))
            return false;
        if (!text->row.cells)
            return ht_fail(error, "has no section Trajectories; export it again with the markers");
    }
    return true;
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    if (!find_trajectories(text, error))
        return false;
    source->frame_column = 0;
    source->width = text->row.count;
    source->frames_per_second = ht_text_positive(ht_text_above(text, 2, 0));
    for (size_t column = 2; column < text->row.count; column++) {
        const char *name = ht_text_above(text, 1, column);
        if (!ht_text_is(text, column, "X"))
            continue;
        if (!ht_row_has_axes(text, column, 3))
            return ht_fail_lone_axis(text, column, error);
        ht_source_add_point(source, "", name, (int)column, 3)->is_unlabelled = *name == '*';
    }
    if (!ht_text_next(text, error))
        return false;
    if (*ht_text_cell(text, 0))
        return true;
    for (guint i = 0; i < source->points->len; i++)
        if (!ht_source_set_unit(
                source, ht_text_cell(text, ht_source_point_at(source, i)->columns[0]), error))
            return false;
    return ht_text_next(text, error);
}

static bool read_frames(ht_source *source, ht_error *error) {
    return ht_rows_read_until(source, is_other_section, error);
}

const ht_import_format ht_import_vicon = {
    {"vicon", "Vicon Nexus CSV, the section Trajectories"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = read_frames,
    .first_frame = 1,
    .zeros_are_missing = true,
    .is_ragged = true,
};
