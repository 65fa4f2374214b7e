/* Kinovea's export for Excel (SpreadsheetML). Each track is a table of its own: the rows "Label :",
 * "Coords (x,y:cm; t:time)" and "x y t", then its positions up to the next title. */
#include "datasets/cell.h"
#include "datasets/import/format.h"

#include <math.h>
#include <string.h>

enum {
    MAX_FILE_BYTES = 200 << 20,
    ROW_CELLS = 3,
};

typedef struct {
    ht_stamp stamp;
    double order; /* the time, or else the frame */
    guint repeat; /* how many of its track's earlier positions have the same time */
    guint point;
    double place[2];
} position;

typedef struct {
    ht_source *source;
    GArray *positions;
    GString *cells[ROW_CELLS], *label;
    int column;
    bool is_in_track, has_failed;
    ht_error *error;
} sheet;

static bool is_start(const char start[HT_IMPORT_START_BYTES], G_GNUC_UNUSED size_t length) {
    return strstr(start, "<Workbook") && strstr(start, "<?xml");
}

/* Such as 0:01:02:50 or 1:02.500, whose last part is a fraction of a second. */
static bool parse_timecode(const char *text, ht_stamp *stamp) {
    const char *digits = ht_cell_after_sign(text);
    g_auto(GStrv) parts = g_strsplit_set(digits, ":.,", 5);
    guint count = g_strv_length(parts);
    if (count < 3 || count > 4 || (count == 3 && !strpbrk(text, ".,")))
        return false;
    double seconds = 0;
    for (guint i = 0; i < count; i++) {
        guint64 value = 0;
        if (!g_ascii_string_to_unsigned(parts[i], 10, 0, G_MAXINT, &value, NULL))
            return false;
        stamp->last_digit_seconds = exp10(-(double)strlen(parts[i]));
        seconds = i + 1 < count ? 60 * seconds + (double)value
                                : seconds + (double)value * stamp->last_digit_seconds;
    }
    stamp->seconds = digits > text && *text != '+' ? -seconds : seconds;
    return true;
}

static bool parse_time(ht_source *source, const char *text, ht_stamp *stamp, ht_error *error) {
    double value = 0;
    char mark = 0;
    if (parse_timecode(text, stamp))
        return source->has_times = true;
    if (!ht_cell_number(text, &value, &mark))
        return ht_fail(error, "line %zu: '%.40s' is no time; set Kinovea to show milliseconds",
                       stamp->line, text);
    if (!ht_source_set_time_unit(source, 0, "", error))
        return false;
    if (source->time_units_per_second > 0)
        ht_stamp_set_time(stamp, text, value, source->time_units_per_second);
    else
        stamp->frame = value;
    return true;
}

static bool add_position(sheet *state, size_t line) {
    position next = {{NAN, NAN, .line = line}, .point = state->source->points->len - 1};
    for (int axis = 0; axis < 2; axis++) {
        char mark = 0;
        const char *text = state->cells[axis]->str;
        next.place[axis] = NAN;
        if (!ht_cell_number(text, &next.place[axis], &mark) && !ht_cell_is_missing(text))
            return ht_fail(state->error, "line %zu: '%.40s' is not a number; export the file again",
                           line, text);
    }
    if (!parse_time(state->source, state->cells[2]->str, &next.stamp, state->error))
        return false;
    next.order = isnan(next.stamp.seconds) ? next.stamp.frame : next.stamp.seconds;
    GArray *all = state->positions;
    const position *last = all->len ? &g_array_index(all, position, all->len - 1) : NULL;
    if (last && last->point == next.point && last->order == next.order)
        next.repeat = last->repeat + 1;
    g_array_append_val(all, next);
    return true;
}

static bool take_row(sheet *state, size_t line) {
    for (int i = 0; i < ROW_CELLS; i++)
        g_strstrip(state->cells[i]->str);
    const char *first = state->cells[0]->str, *unit = strstr(first, "(x,y:");
    bool is_lone = !*state->cells[1]->str && !*state->cells[2]->str;
    if (is_lone && !*first)
        return true;
    if (is_lone && g_ascii_isalpha(*first))
        state->is_in_track = false;
    if (state->is_in_track)
        return add_position(state, line);
    if (g_str_has_prefix(first, "Label"))
        g_string_assign(state->label, state->cells[1]->str);
    if (unit) {
        unit += strlen("(x,y:");
        g_autofree char *name = g_strndup(unit, strcspn(unit, ";)"));
        return ht_source_set_unit(state->source, g_strstrip(name), state->error);
    }
    state->is_in_track = g_str_equal(first, "x") && g_str_equal(state->cells[1]->str, "y") &&
                         g_str_equal(state->cells[2]->str, "t");
    if (state->is_in_track)
        ht_source_add_point(state->source, "", state->label->str, 0, 2);
    return true;
}

static void take_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                      G_GNUC_UNUSED GError **cause) {
    sheet *state = data;
    if (state->column < ROW_CELLS &&
        g_strcmp0(g_markup_parse_context_get_element(context), "Data") == 0)
        g_string_append_len(state->cells[state->column], text, (gssize)length);
}

static void end_element(GMarkupParseContext *context, const char *name, void *data,
                        GError **cause) {
    sheet *state = data;
    state->column += g_str_equal(name, "Cell");
    if (!g_str_equal(name, "Row"))
        return;
    int line = 0;
    g_markup_parse_context_get_position(context, &line, NULL);
    if ((state->has_failed = !take_row(state, (size_t)line)))
        g_set_error_literal(cause, G_MARKUP_ERROR, G_MARKUP_ERROR_INVALID_CONTENT, "");
    for (int i = 0; i < ROW_CELLS; i++)
        g_string_truncate(state->cells[i], 0);
    state->column = 0;
}

static bool parse(sheet *state, ht_error *error) {
    static const GMarkupParser parser = {.end_element = end_element, .text = take_text};
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(state->source->path, FALSE, &cause);
    if (!file)
        return ht_fail(error, "cannot be read (%s); check your permissions", cause->message);
    size_t length = g_mapped_file_get_length(file);
    if (length > MAX_FILE_BYTES)
        return ht_fail(error, "is larger than the limit of 200 MB for XML; export it as CSV");
    const char *whole = g_mapped_file_get_contents(file), *start = memchr(whole, '<', length);
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, state, NULL);
    if (g_markup_parse_context_parse(context, start, whole + length - start, &cause) &&
        g_markup_parse_context_end_parse(context, &cause))
        return true;
    return !state->has_failed &&
           ht_fail(error, "is damaged or cut off (%.200s); export it again", cause->message);
}

static bool describe(ht_source *source, ht_error *error) {
    source->state = g_array_new(FALSE, FALSE, sizeof(position));
    g_autoptr(GString) x = g_string_new(NULL), y = g_string_new(NULL), t = g_string_new(NULL);
    g_autoptr(GString) label = g_string_new(NULL);
    sheet state = {source, source->state, {x, y, t}, label, .error = error};
    return parse(&state, error);
}

static int compare_positions(const void *first, const void *second) {
    const position *a = first, *b = second;
    if (a->order != b->order)
        return a->order < b->order ? -1 : 1;
    return (a->repeat > b->repeat) - (a->repeat < b->repeat);
}

/* The tracks' positions of one time make a frame. */
static bool read_frames(ht_source *source, ht_error *error) {
    GArray *positions = source->state;
    g_array_sort(positions, compare_positions);
    for (guint i = 0; i < positions->len; i++) {
        const position *at = &g_array_index(positions, position, i);
        memcpy(source->values[at->point], at->place, sizeof at->place);
        if (i + 1 < positions->len && compare_positions(at, at + 1) == 0)
            continue;
        if (!source->take(source->taker, &at->stamp, error))
            return false;
        ht_source_clear_values(source);
    }
    return true;
}

static void free_state(void *positions) {
    g_array_unref(positions);
}

const ht_import_format ht_import_kinovea_xml = {
    {"kinovea-xml", "Kinovea's XML for Excel"},
    .is_start = is_start,
    .describe = describe,
    .read = read_frames,
    .free_state = free_state,
    .plane = "y up",
};
