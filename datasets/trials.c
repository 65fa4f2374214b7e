#include "datasets/trials.h"

#include "core/spelling.h"
#include "datasets/cell.h"

#include <math.h>
#include <string.h>

typedef enum {
    ANY_NUMBER,
    ABOVE_ZERO,
    FRAME_NUMBER,
} number_kind;

static const struct {
    const char *name;
    size_t offset;
    number_kind kind;
    bool is_per_view;
} NUMBER_COLUMNS[] = {
    {"fps", offsetof(ht_trial, frames_per_second), ABOVE_ZERO, true},
    {"start_frame", offsetof(ht_trial, start_frame), FRAME_NUMBER, true},
    {"end_frame", offsetof(ht_trial, end_frame), FRAME_NUMBER, true},
    {"point_frame", offsetof(ht_trial, point_frame), FRAME_NUMBER, true},
    {"stimulus_time", offsetof(ht_trial, stimulus_seconds), ANY_NUMBER, false},
    {"onset_time", offsetof(ht_trial, onset_seconds), ANY_NUMBER, false},
    {"offset_time", offsetof(ht_trial, offset_seconds), ANY_NUMBER, false},
    {"grasp_time", offsetof(ht_trial, grasp_seconds), ANY_NUMBER, false},
};

/* The caller frees it. */
static char *view_ending(int view) {
    return view ? g_strdup_printf("_%d", view + 1) : g_strdup("");
}

char *ht_view_column_name(const char *name, int view) {
    g_autofree char *ending = view_ending(view);
    return g_strconcat(name, ending, NULL);
}

int ht_view_column(const ht_header *header, const char *name, int view) {
    g_autofree char *column = ht_view_column_name(name, view);
    return ht_header_find(header, column);
}

bool ht_cell_excludes(const char *text) {
    /* Spreadsheets write FALSE in their own language. */
    static const char *const no[] = {"", "no", "n", "false", "f", "falsch", "faux", "falso", NULL};
    g_autofree char *lower = g_ascii_strdown(text, -1);
    double number = 0;
    char mark = 0;
    return ht_cell_number(text, &number, &mark) ? number != 0 : !g_strv_contains(no, lower);
}

/* A mistyped optional column would otherwise pass for a label, and do nothing. */
static void note_near_miss(const ht_header *header, const char *name, const ht_progress *progress) {
    const char *near =
        ht_nearest_word(name, (const char *const *)header->keys, (size_t)header->count);
    if (near && !g_str_equal(near, name) && strncmp(near, name, 2) == 0 && strlen(name) >= 7 &&
        ABS((int)strlen(near) - (int)strlen(name)) <= 1)
        ht_progress_note(progress, "%s: the column '%s' has no effect; did you mean '%s'?",
                         header->path, near, name);
}

/* `lines` holds the identities so far. */
static bool check_identity(const ht_table *table, size_t row, const int columns[2],
                           GHashTable *lines, ht_error *error) {
    const char *participant = ht_table_cell(table, row, columns[0]);
    const char *trial = ht_table_cell(table, row, columns[1]);
    size_t line = ht_table_line(table, row);
    if (!*participant || !*trial)
        return ht_fail_at(error, table->header, line,
                          " has no participant or no trial; fill in every row, and remove any "
                          "row of units or remarks");
    g_autofree char *identity = g_strconcat(participant, "\r", trial, NULL);
    size_t first_line = GPOINTER_TO_SIZE(g_hash_table_lookup(lines, identity));
    if (first_line)
        return ht_fail(error,
                       "%s: %ss %zu and %zu are both participant '%s', trial '%s'; remove one, or "
                       "give it another name",
                       table->header->path, ht_line_word(table->header), first_line, line,
                       participant, trial);
    g_hash_table_insert(lines, g_steal_pointer(&identity), GSIZE_TO_POINTER(line));
    return true;
}

static bool check_identities(const ht_table *table, ht_error *error) {
    int columns[2] = {0};
    if (!ht_header_require(table->header, "participant", &columns[0], error) ||
        !ht_header_require(table->header, "trial", &columns[1], error))
        return ht_problems_pass(table->problems, 0, error);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < table->rows; row++)
        if (!check_identity(table, row, columns, lines, error) && !ht_table_pass(table, row, error))
            return false;
    return true;
}

ht_table *ht_trials_read(const char *path, const ht_progress *progress, ht_problems *problems,
                         ht_error *error) {
    static const char *const expected[] = {"participant", "trial", "video", NULL};
    g_autoptr(ht_table) table = ht_table_read_past(path, expected, problems, error);
    if (!table || !check_identities(table, error))
        return NULL;
    note_near_miss(table->header, "exclude", progress);
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBER_COLUMNS); i++)
        note_near_miss(table->header, NUMBER_COLUMNS[i].name, progress);
    return g_steal_pointer(&table);
}

static bool parse_number(const ht_table *table, size_t row, int column, number_kind kind,
                         double *value, ht_error *error) {
    if (!ht_table_number(table, row, column, value, error))
        return false;
    bool is_frame = *value >= 0 && *value <= G_MAXINT && *value == floor(*value);
    if (!isnan(*value) && (kind == FRAME_NUMBER ? !is_frame : kind == ABOVE_ZERO && *value <= 0))
        return ht_fail_at(error, table->header, ht_table_line(table, row),
                          ": '%s' in column '%s' must be %s", ht_table_cell(table, row, column),
                          table->header->names[column],
                          kind == FRAME_NUMBER ? "a whole number from 0" : "above 0");
    return true;
}

static bool parse_numbers(const ht_table *table, size_t index, int view, ht_trial *trials,
                          ht_error *error) {
    int column = ht_view_column(table->header, NUMBER_COLUMNS[index].name,
                                NUMBER_COLUMNS[index].is_per_view ? view : 0);
    for (size_t row = 0; row < table->rows; row++) {
        double *value = G_STRUCT_MEMBER_P(&trials[row], NUMBER_COLUMNS[index].offset);
        if (parse_number(table, row, column, NUMBER_COLUMNS[index].kind, value, error))
            continue;
        if (!ht_table_pass(table, row, error))
            return false;
        *value = NAN;
    }
    return true;
}

static bool add_start(const ht_table *table, size_t row, ht_trial_start start, ht_trial *trial,
                      ht_error *error) {
    for (int i = 0; i < trial->start_count; i++)
        if (trial->starts[i].name == start.name)
            return ht_fail_at(error, table->header, ht_table_line(table, row),
                              ": give a point or a box%s%s, not both", start.name ? " for " : "",
                              start.name ? start.name : "");
    trial->starts = g_renew(ht_trial_start, trial->starts, trial->start_count + 1);
    trial->starts[trial->start_count++] = start;
    return true;
}

/* Reads the columns of one point or box, whose names are `stem` and then _x, _y, _w or _h. */
static bool parse_start(const ht_table *table, const char *stem, const char *ending,
                        ht_trial *trials, ht_error *error) {
    const char *name = strchr(stem, '_');
    ht_trial_start start = {g_intern_string(name ? name + 1 : NULL), .is_box = *stem == 'b'};
    int parts = start.is_box ? 4 : 2, columns[4];
    g_autoptr(GString) names = g_string_new(NULL);
    for (int part = 0; part < parts; part++) {
        g_autofree char *column = g_strdup_printf("%s_%c%s", stem, "xywh"[part], ending);
        columns[part] = ht_header_find(table->header, column);
        g_string_append_printf(names, "%s%s",
                               !part              ? ""
                               : part + 1 < parts ? ", "
                                                  : " and ",
                               column);
    }
    for (size_t row = 0; row < table->rows; row++) {
        int given = 0, bad = 0;
        for (int part = 0; part < parts; part++) {
            bool is_read =
                parse_number(table, row, columns[part], part < 2 ? ANY_NUMBER : ABOVE_ZERO,
                             &start.place[part], error);
            if (!is_read && !ht_table_pass(table, row, error))
                return false;
            bad += !is_read;
            given += !isnan(start.place[part]);
        }
        if (bad || given == 0 || trials[row].excluded)
            continue;
        bool is_added =
            given < parts ? ht_fail_at(error, table->header, ht_table_line(table, row),
                                       ": give %s %s", start.is_box ? "all of" : "both", names->str)
                          : add_start(table, row, start, &trials[row], error);
        if (!is_added && !ht_table_pass(table, row, error))
            return false;
    }
    return true;
}

/* The name stands inside, since target_point_x or object_x may well be a label. */
static bool parse_starts(const ht_table *table, bool with_names, int view, ht_trial *trials,
                         ht_error *error) {
    g_autofree char *ending = view_ending(view);
    g_autofree char *pattern =
        g_strconcat("^(point(_.+)?_[xy]|box(_.+)?_[xywh])", ending, "$", NULL);
    g_autoptr(GRegex) form = g_regex_new(pattern, 0, 0, NULL);
    g_autoptr(GHashTable) stems = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (char **key = table->header->keys; *key; key++) {
        if (!g_regex_match(form, *key, 0, NULL))
            continue;
        g_autofree char *stem = g_strndup(*key, strlen(*key) - strlen("_x") - strlen(ending));
        if ((with_names || !strchr(stem, '_')) && g_hash_table_add(stems, g_strdup(stem)) &&
            !parse_start(table, stem, ending, trials, error))
            return false;
    }
    return true;
}

static const char *contradiction(const ht_trial *trial) {
    if (trial->end_frame < trial->start_frame)
        return "end_frame must not be before start_frame";
    if (trial->point_frame < trial->start_frame || trial->point_frame > trial->end_frame)
        return "point_frame must lie from start_frame to end_frame";
    return NULL;
}

/* Frames that fail are forgotten, so that no later check tells of them again. */
static bool check_frames(const ht_table *table, size_t row, ht_trial *trial, ht_error *error) {
    const char *trouble = contradiction(trial);
    if (!trouble)
        return true;
    trial->end_frame = trial->point_frame = NAN;
    return ht_fail_at(error, table->header, ht_table_line(table, row), ": %s%s", trouble,
                      trial->view ? " (in each view)" : "");
}

char *ht_cell_path(const char *folder, const char *cell) {
    g_autofree char *path = g_strdelimit(g_strdup(cell), "\\", '/');
    return *path ? g_build_filename(*path == '/' ? "" : folder, path, NULL) : NULL;
}

static bool parse_view(const ht_table *table, const char *folder, bool is_filmed, int view,
                       ht_trial *trials, ht_error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(NUMBER_COLUMNS); i++)
        if (!parse_numbers(table, i, view, trials, error))
            return false;
    const ht_header *header = table->header;
    int participant = ht_header_find(header, "participant"), name = ht_header_find(header, "trial");
    int video = ht_view_column(header, "video", view), exclude = ht_header_find(header, "exclude");
    int timestamps = ht_view_column(header, "timestamps", view);
    int split_from = ht_header_find(header, HT_SPLIT_FROM_COLUMN);
    for (size_t row = 0; row < table->rows; row++) {
        ht_trial *trial = &trials[row];
        trial->view = view;
        trial->participant = ht_table_cell(table, row, participant);
        trial->trial = ht_table_cell(table, row, name);
        trial->is_excerpt = *ht_table_cell(table, row, split_from);
        trial->video_name = ht_table_cell(table, row, video);
        trial->video_path = ht_cell_path(folder, trial->video_name);
        if (is_filmed)
            trial->timestamps_path = ht_cell_path(folder, ht_table_cell(table, row, timestamps));
        if (ht_cell_excludes(ht_table_cell(table, row, exclude)))
            trial->excluded = ht_table_cell(table, row, exclude);
        else if (!check_frames(table, row, trial, error) && !ht_table_pass(table, row, error))
            return false;
    }
    return parse_starts(table, is_filmed, view, trials, error);
}

bool ht_trials_parse(const ht_table *table, const char *folder, bool is_filmed, ht_trial *trials,
                     ht_error *error) {
    return parse_view(table, folder, is_filmed, 0, trials, error);
}

bool ht_trials_parse_view(const ht_table *table, const char *folder, int view, ht_trial *trials,
                          ht_error *error) {
    int offset = ht_view_column(table->header, "offset", view);
    for (size_t row = 0; row < table->rows; row++)
        if (!ht_table_number(table, row, offset, &trials[row].clock_offset_seconds, error) &&
            !ht_table_pass(table, row, error))
            return false;
    return parse_view(table, folder, true, view, trials, error);
}

bool ht_trials_object(const ht_table *table, size_t row, int axes, double place[3],
                      ht_error *error) {
    static const char *const names[] = {"object_x", "object_y", "object_z"};
    int given = 0;
    for (int axis = 0; axis < MIN(axes, 3); axis++) {
        if (!ht_table_number(table, row, ht_header_find(table->header, names[axis]), &place[axis],
                             error))
            return false;
        given += !isnan(place[axis]);
    }
    if (axes == 2)
        place[2] = given ? 0 : NAN;
    return given == 0 || given == axes ||
           ht_fail_at(error, table->header, ht_table_line(table, row), ": give %s, or none",
                      axes == 2 ? "both object_x and object_y"
                                : "all of object_x, object_y and object_z");
}

void ht_trial_clear(ht_trial *trial) {
    g_free(trial->video_path);
    g_free(trial->timestamps_path);
    g_free(trial->starts);
    g_free(trial->stale);
}
