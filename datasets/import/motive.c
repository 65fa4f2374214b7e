/* OptiTrack Motive: a row of keys and values, then for each column its type, its name, some rows
 * that differ by version, its quantity (Position, Rotation...) and its axis. */
#include "datasets/import/rows.h"

#include <string.h>

enum {
    MAX_KEY_CELLS = 64
};

static bool is_key_row(const ht_text *text) {
    return ht_text_is(text, 0, "Frame") && text->row.count > 2 &&
           ht_text_find_above(text, "Format Version") > 3;
}

static const char *header_value(const ht_text *text, size_t back, const char *key) {
    for (size_t column = 0; column < MAX_KEY_CELLS; column++)
        if (g_ascii_strcasecmp(ht_text_above(text, back, column), key) == 0)
            return ht_text_above(text, back, column + 1);
    return "";
}

/* Early versions leave these rows without a label, and have only their `usual` place. */
static size_t labelled_row(const ht_text *text, size_t keys, const char *label, size_t usual) {
    for (size_t back = keys - 1; back > 0; back--)
        if (g_ascii_strcasecmp(ht_text_above(text, back, 1), label) == 0)
            return back;
    return usual;
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    size_t keys = ht_text_find_above(text, "Format Version");
    size_t types = labelled_row(text, keys, "Type", keys - 1);
    size_t names = labelled_row(text, keys, "Name", types - 1);
    source->frame_column = 0;
    source->time_column = 1;
    source->frames_per_second = ht_text_positive(header_value(text, keys, "Export Frame Rate"));
    source->declared_frames = ht_text_positive(header_value(text, keys, "Total Exported Frames"));
    bool is_local = g_ascii_strcasecmp(header_value(text, keys, "Coordinate Space"), "Local") == 0;
    for (size_t column = 2; column < text->row.count; column++) {
        g_autofree char *type = g_ascii_strdown(ht_text_above(text, types, column), -1);
        /* A local bone is given relative to its parent, which is no place in the room. */
        if (g_ascii_strcasecmp(ht_text_above(text, 1, column), "Position") != 0 ||
            !ht_row_has_axes(text, column, 3) || (is_local && g_str_equal(type, "bone")))
            continue;
        /* A Rigid Body Marker is where the model puts the Marker of the same name. */
        g_autofree char *name = g_strconcat(ht_text_above(text, names, column),
                                            strstr(type, " marker") ? " solved" : "", NULL);
        ht_source_add_point(source, "", name, (int)column, 3)->is_unlabelled =
            g_str_has_prefix(name, "Unlabeled");
    }
    /* The last column, a marker's error, has no axis. */
    while (*ht_text_above(text, 1, source->width))
        source->width++;
    return ht_source_set_unit(source, header_value(text, keys, "Length Units"), error) &&
           ht_text_next(text, error);
}

const ht_import_format ht_import_motive = {
    {"motive", "OptiTrack Motive CSV"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .zeros_are_missing = true,
    .is_ragged = true,
};
