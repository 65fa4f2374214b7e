#include "pipeline/trials/found.h"

#include <math.h>

static const char *const SPLIT_COLUMNS[] = {HT_SPLIT_FROM_COLUMN, "split_direction", "split_start",
                                            "split_end", NULL};
static const char *const FRAME_COLUMNS[] = {"start_frame", "end_frame", "point_frame", NULL};

typedef struct {
    const ht_study *study;
    ht_found *found;
    GHashTable *taken; /* participant and trial of every row */
    GPtrArray *cells;  /* of the row in the making */
} listing;

bool ht_found_adds_column(const char *name) {
    g_autofree char *key = ht_column_key(name ? name : "");
    return g_strv_contains(SPLIT_COLUMNS, key);
}

static char *point_column(const ht_outcome *piece, int point, const char *axis) {
    g_autofree char *part = ht_joint_column(piece->losses ? piece->losses[point].name : NULL, axis);
    return g_strconcat("point_", part, NULL);
}

static void add_column(GPtrArray *names, const ht_header *own, const char *name) {
    if (ht_header_find(own, name) == HT_NO_COLUMN &&
        !g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
        g_ptr_array_add(names, g_strdup(name));
}

/* The hand network needs no points, and giving some would call another tracker. */
static int points_to_give(const ht_outcome *recording, const ht_outcome *piece) {
    return piece->start && recording->way != HT_START_HAND ? piece->start->point_count : 0;
}

static ht_table *new_table(const ht_study *study, const GArray *measured) {
    const ht_header *own = study->table->header;
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (int column = 0; column < own->count; column++)
        g_ptr_array_add(names, g_strdup(own->names[column]));
    for (const char *const *name = SPLIT_COLUMNS; *name; name++)
        add_column(names, own, *name);
    for (const char *const *name = FRAME_COLUMNS; *name && !study->samples; name++)
        add_column(names, own, *name);
    for (guint row = 0; row < measured->len; row++) {
        const ht_outcome *recording = HT_OUTCOME(measured, row);
        for (guint i = 0; recording->pieces && i < recording->pieces->len; i++) {
            const ht_outcome *piece = HT_OUTCOME(recording->pieces, i);
            for (int part = 0; part < 2 * points_to_give(recording, piece); part++) {
                g_autofree char *name = point_column(piece, part / 2, HT_AXIS_NAMES[part % 2]);
                add_column(names, own, name);
            }
        }
    }
    add_column(names, own, "exclude");
    ht_error cannot_fail;
    return ht_table_new(
        ht_header_new(own->path, (const char *const *)names->pdata, (int)names->len, &cannot_fail));
}

static void set_cell(const listing *list, const char *name, const char *text) {
    int column = ht_header_find(list->found->table->header, name);
    if (column == HT_NO_COLUMN)
        return;
    g_free(list->cells->pdata[column]);
    list->cells->pdata[column] = g_strdup(text);
}

static void set_number(const listing *list, const char *name, double value) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    set_cell(list, name, isnan(value) ? "" : g_ascii_formatd(text, sizeof text, "%.15g", value));
}

static void start_row(const listing *list, size_t row, const ht_outcome *recording) {
    const ht_table *own = list->study->table;
    g_ptr_array_set_size(list->cells, 0);
    for (int column = 0; column < list->found->table->header->count; column++)
        g_ptr_array_add(
            list->cells,
            g_strdup(ht_table_cell(own, row, column < own->header->count ? column : HT_NO_COLUMN)));
    set_cell(list, "participant", recording->participant);
    set_cell(list, "trial", recording->trial);
}

/* Moves what `from` owns, but for what the gathering of samples still needs. */
static ht_outcome *end_row(const listing *list, ht_outcome *from) {
    ht_table *table = list->found->table;
    ht_table_add_row(table, (const char *const *)list->cells->pdata, from->line);
    from->trial = ht_table_cell(table, table->rows - 1, ht_header_find(table->header, "trial"));
    ht_outcome moved = *from;
    moved.track_name = g_strdup(from->track_name);
    moved.placing = from->placing ? g_rc_box_acquire(from->placing) : NULL;
    moved.pieces = NULL;
    moved.summary = NULL;
    from->reason = from->remarks = NULL;
    from->start = NULL;
    from->losses = NULL;
    from->measurement = NULL;
    from->submovements = NULL;
    g_array_append_val(list->found->outcomes, moved);
    return HT_OUTCOME(list->found->outcomes, table->rows - 1);
}

static bool take_name(const listing *list, const char *participant, const char *trial) {
    return g_hash_table_add(list->taken, g_strconcat(participant, "\r", trial, NULL));
}

/* Reaches are counted, so that the fifth is the fifth of the experimenter's log. Other movements
 * bear the number of the reach before them. */
static void name_piece(const listing *list, const ht_outcome *piece, size_t reaches) {
    ht_direction direction = piece->excerpt.direction;
    bool is_out = direction == HT_DIRECTION_OUT;
    g_autofree char *stem =
        g_strdup_printf("%s-%03zu%s%s", piece->split_from, reaches, is_out ? "" : "-",
                        is_out ? "" : HT_DIRECTION_NAMES[direction]);
    g_autoptr(GString) name = g_string_new(stem);
    for (int use = 2; !take_name(list, piece->participant, name->str); use++)
        g_string_printf(name, "%s~%d", stem, use);
    set_cell(list, "trial", name->str);
}

/* The recording's own start gives way to the place that its track had reached. */
static void set_start(const listing *list, const ht_outcome *recording, const ht_outcome *piece) {
    for (char **key = list->found->table->header->keys; *key; key++)
        if (g_regex_match_simple("^(point(_.+)?_[xy]|point_frame|box(_.+)?_[xywh])$", *key, 0, 0))
            set_cell(list, *key, "");
    set_number(list, "start_frame", (double)piece->start_frame);
    set_number(list, "end_frame", (double)piece->start_frame + (double)piece->frames.decoded - 1);
    for (int point = 0; point < points_to_give(recording, piece); point++) {
        g_autofree char *x = point_column(piece, point, "x"), *y = point_column(piece, point, "y");
        set_number(list, x, piece->start->points[point].x);
        set_number(list, y, piece->start->points[point].y);
        set_number(list, "point_frame", (double)piece->start->frame);
    }
}

static void set_piece(const listing *list, const ht_outcome *recording, const ht_outcome *piece) {
    const char *direction = HT_DIRECTION_NAMES[piece->excerpt.direction];
    set_cell(list, HT_SPLIT_FROM_COLUMN, piece->split_from);
    set_cell(list, "split_direction", direction);
    set_number(list, "split_start", piece->start_seconds);
    set_number(list, "split_end", piece->end_seconds);
    if (!piece->has_stimulus)
        set_cell(list, "stimulus_time", "");
    if (piece->fate == HT_FATE_EXCLUDED || !piece->excerpt.is_whole)
        set_cell(list, "exclude", piece->fate == HT_FATE_EXCLUDED ? direction : "not seen whole");
    if (!list->study->samples)
        set_start(list, recording, piece);
}

/* The recording's start and remarks go to the first of its trials that the report will show. */
static void list_pieces(const listing *list, size_t row, ht_outcome *recording,
                        const ht_progress *progress) {
    size_t reaches = 0;
    for (guint i = 0; i < recording->pieces->len; i++) {
        ht_outcome *piece = HT_OUTCOME(recording->pieces, i);
        piece->participant = recording->participant;
        piece->split_from = recording->trial;
        start_row(list, row, recording);
        name_piece(list, piece, reaches += piece->excerpt.direction == HT_DIRECTION_OUT);
        set_piece(list, recording, piece);
        g_clear_pointer(&piece->start, g_free);
        ht_outcome *listed = end_row(list, piece);
        ht_outcome_tell(listed, progress);
        if (recording->start && listed->fate != HT_FATE_EXCLUDED) {
            listed->way = recording->way;
            listed->example = recording->example;
            listed->start = g_steal_pointer(&recording->start);
            listed->remarks = g_steal_pointer(&recording->remarks);
        }
    }
}

ht_found *ht_found_new(const ht_study *study, GArray *measured, const ht_progress *progress) {
    ht_found *found = g_new(ht_found, 1);
    *found = (ht_found){new_table(study, measured), ht_outcomes_new(0), g_ptr_array_new()};
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) cells = g_ptr_array_new_with_free_func(g_free);
    listing list = {study, found, taken, cells};
    for (guint row = 0; row < measured->len; row++) {
        /* A table of trials must name both. */
        ht_outcome *recording = HT_OUTCOME(measured, row);
        recording->participant = *recording->participant ? recording->participant : "unnamed";
        recording->trial = *recording->trial ? recording->trial : "recording";
        take_name(&list, recording->participant, recording->trial);
    }
    for (guint row = 0; row < measured->len; row++) {
        ht_outcome *recording = HT_OUTCOME(measured, row);
        if (recording->summary) {
            recording->summary->participant = recording->participant;
            recording->summary->name = recording->trial;
            g_ptr_array_add(found->recordings, recording->summary);
        }
        if (recording->pieces) {
            list_pieces(&list, row, recording, progress);
            continue;
        }
        start_row(&list, row, recording);
        end_row(&list, recording);
    }
    return found;
}

void ht_found_free(ht_found *found) {
    if (!found)
        return;
    g_array_unref(found->outcomes);
    g_ptr_array_unref(found->recordings);
    ht_table_free(found->table);
    g_free(found);
}
