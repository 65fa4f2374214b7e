/* DeepLabCut: the header rows scorer, perhaps individuals, bodyparts and coords. */
#include "datasets/import/rows.h"

static bool is_key_row(const ht_text *text) {
    return ht_text_is(text, 0, "coords") && text->row.count > 2 &&
           ht_text_find_above(text, "bodyparts");
}

static bool describe(ht_source *source, ht_error *error) {
    ht_text *text = source->text;
    size_t parts = ht_text_find_above(text, "bodyparts");
    size_t individuals = ht_text_find_above(text, "individuals");
    int axes = ht_text_column(text, "z") == HT_NO_COLUMN ? 2 : 3;
    source->frame_column = 0;
    for (size_t column = 1; column < text->row.count; column++) {
        if (!ht_text_is(text, column, "x"))
            continue;
        if (!ht_row_has_axes(text, column, axes))
            return ht_fail_lone_axis(text, column, error);
        ht_source_point *point =
            ht_source_add_point(source, ht_text_above(text, individuals, column),
                                ht_text_above(text, parts, column), (int)column, axes);
        if (ht_text_is(text, column + axes, "likelihood")) {
            point->columns[HT_CONFIDENCE] = (int)column + axes;
            source->has_confidence = true;
        }
    }
    return ht_source_set_unit(source, axes == 2 ? "px" : "", error) && ht_text_next(text, error);
}

const ht_import_format ht_import_deeplabcut = {
    {"deeplabcut", "DeepLabCut CSV, of one animal or several"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = ht_rows_read,
    .plane = "y down",
    .least_confidence = 0.6, /* its own default for pcutoff */
};
