/* SLEAP's analysis CSV has a row for each track that was seen in a frame: track, frame_idx,
 * instance.score, then NODE.x, NODE.y and NODE.score for each node. */
#include "datasets/import/rows.h"

#include <math.h>
#include <string.h>

typedef struct {
    GHashTable *numbers; /* of the tracks, by name, from 1 */
    int track_column;
    size_t nodes;
} track_list;

static bool is_key_row(const ht_text *text) {
    return ht_text_column(text, "frame_idx") != HT_NO_COLUMN &&
           ht_text_column(text, "track") != HT_NO_COLUMN;
}

static int column_of(const ht_text *header, const char *node, const char *part) {
    g_autofree char *heading = g_strconcat(node, part, NULL);
    return ht_text_column(header, heading);
}

static bool add_nodes(ht_source *source, const char *track, ht_error *error) {
    const ht_text *header = source->text;
    for (size_t column = 0; column < header->row.count; column++) {
        const char *heading = ht_text_cell(header, column);
        if (!g_str_has_suffix(heading, ".x") && !g_str_has_suffix(heading, ".X"))
            continue;
        g_autofree char *node = g_strndup(heading, strlen(heading) - strlen(".x"));
        int *columns = ht_source_add_point(source, track, node, (int)column, 2)->columns;
        if ((columns[1] = column_of(header, node, ".y")) == HT_NO_COLUMN)
            return ht_fail_lone_axis(header, column, error);
        columns[HT_CONFIDENCE] = column_of(header, node, ".score");
        source->has_confidence |= columns[HT_CONFIDENCE] != HT_NO_COLUMN;
    }
    return true;
}

static bool is_same_header(const ht_text *text, G_GNUC_UNUSED void *context) {
    return is_key_row(text);
}

/* Only the rows tell which tracks there are, so the file is read once for that. */
static bool list_tracks(ht_source *source, track_list *tracks, ht_error *error) {
    g_autoptr(ht_text) text = ht_text_open(source->path, error);
    if (!text || !ht_text_find(text, is_same_header, NULL, error))
        return false;
    while (ht_text_next(text, error)) {
        if (!text->row.cells || source->points->len > HT_IMPORT_MAX_POINTS)
            return true;
        const char *track = ht_text_cell(text, tracks->track_column);
        if (g_hash_table_contains(tracks->numbers, track))
            continue;
        guint number = g_hash_table_size(tracks->numbers) + 1;
        g_hash_table_insert(tracks->numbers, g_strdup(track), GUINT_TO_POINTER(number));
        if (!add_nodes(source, track, error))
            return false;
        tracks->nodes = source->points->len / number;
        if (tracks->nodes == 0)
            return true;
    }
    return false;
}

static bool describe(ht_source *source, ht_error *error) {
    track_list *tracks = source->state = g_new0(track_list, 1);
    tracks->numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    tracks->track_column = ht_text_column(source->text, "track");
    source->frame_column = ht_text_column(source->text, "frame_idx");
    return list_tracks(source, tracks, error) && ht_text_next(source->text, error);
}

static bool read_frames(ht_source *source, ht_error *error) {
    const track_list *tracks = source->state;
    ht_text *text = source->text;
    /* For each track, the first line of the last frame that had it. */
    g_autofree size_t *seen_at = g_new0(size_t, g_hash_table_size(tracks->numbers) + 1);
    ht_stamp frame = {.frame = NAN}, next;
    bool is_total = false;
    double frame_sum = 0;
    while (text->row.cells) {
        if (!ht_row_stamp(source, &next, error))
            return false;
        if (next.frame != frame.frame) {
            if (frame.line && !source->take(source->taker, &frame, error))
                return false;
            ht_source_clear_values(source);
            frame = next;
        }
        size_t number = GPOINTER_TO_UINT(
            g_hash_table_lookup(tracks->numbers, ht_text_cell(text, tracks->track_column)));
        if (!number || seen_at[number] == frame.line)
            return ht_fail(error,
                           "line %zu: frame %.0f has two instances that no track tells apart; run "
                           "tracking in SLEAP, or remove one",
                           next.line, next.frame);
        is_total = !seen_at[number] && next.frame == frame_sum && frame_sum > 3;
        frame_sum += next.frame;
        seen_at[number] = frame.line;
        if (!ht_row_points(source, (number - 1) * tracks->nodes, tracks->nodes, error) ||
            !ht_text_next(text, error))
            return false;
    }
    /* Any word passes for a track's name, so only its frame gives a spreadsheet's total away. */
    if (is_total)
        return ht_fail(error, "line %zu holds the totals of the rows above; remove it", frame.line);
    return !frame.line || source->take(source->taker, &frame, error);
}

static void free_state(void *tracks) {
    g_hash_table_unref(((track_list *)tracks)->numbers);
    g_free(tracks);
}

const ht_import_format ht_import_sleap = {
    {"sleap", "SLEAP's analysis CSV"},
    .is_key_row = is_key_row,
    .describe = describe,
    .read = read_frames,
    .free_state = free_state,
    .unit = "px",
    .plane = "y down",
};
