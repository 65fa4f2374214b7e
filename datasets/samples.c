/* Only the time and one joint are turned into numbers and kept, so memory does not grow with the
 * table's width. */
#include "datasets/samples.h"

#include "datasets/cell.h"
#include "datasets/reader.h"

#include <math.h>
#include <string.h>

enum {
    MAX_SAMPLES = 200000000,
    SAMPLES_BEFORE_FORECAST =
        1000000, /* so that too large a table does not fill the memory first */
};

const char *const HT_AXIS_NAMES[HT_MAX_AXES] = {"x", "y", "z"};

typedef struct {
    int participant, trial, status, time, position[HT_MAX_AXES];
} sample_columns;

static guint hash_identity(const void *key) {
    const ht_recording *recording = key;
    return g_str_hash(recording->participant) * 1000003U + g_str_hash(recording->trial);
}

static gboolean same_identity(const void *first, const void *second) {
    const ht_recording *a = first, *b = second;
    return strcmp(a->trial, b->trial) == 0 && strcmp(a->participant, b->participant) == 0;
}

static void free_recording(void *pointer) {
    ht_recording *recording = pointer;
    g_free(recording->participant);
    g_free(recording->trial);
    g_free(recording->problem);
    ht_series_free(recording->series);
    g_free(recording);
}

void ht_samples_free(ht_samples *samples) {
    if (!samples)
        return;
    g_hash_table_unref(samples->by_identity);
    g_ptr_array_unref(samples->recordings);
    g_free(samples);
}

ht_recording *ht_samples_find(const ht_samples *samples, const char *participant,
                              const char *trial) {
    ht_recording wanted = {.participant = (char *)participant, .trial = (char *)trial};
    return g_hash_table_lookup(samples->by_identity, &wanted);
}

static GStrv list_joints(const ht_header *header) {
    g_autoptr(GStrvBuilder) joints = g_strv_builder_new();
    for (char **key = header->keys; *key; key++)
        if (g_str_has_suffix(*key, "_x")) {
            g_autofree char *joint = g_strndup(*key, strlen(*key) - strlen("_x"));
            g_strv_builder_add(joints, joint);
        }
    return g_strv_builder_end(joints);
}

bool ht_joint_choose(const char *const *joints, const char **joint, ht_error *error) {
    if (!*joint && !joints[0])
        return true;
    g_autofree char *wanted = ht_column_key(*joint ? *joint : joints[1] ? "index_tip" : joints[0]);
    g_autofree char *names = g_strjoinv(", ", (char **)joints);
    if (g_strv_contains(joints, wanted)) {
        *joint = g_intern_string(wanted);
        return true;
    }
    if (!*joint)
        return ht_fail(error,
                       "there are several points, and none is index_tip; give --joint one of %s",
                       names);
    return ht_fail(error, "there is no joint '%s'; %s%s", wanted,
                   joints[0] ? "give --joint one of " : "leave --joint out", names);
}

static bool choose_joint(const ht_header *header, const char **joint, ht_error *error) {
    g_auto(GStrv) joints = list_joints(header);
    if ((!*joint && ht_header_find(header, "x") != HT_NO_COLUMN) ||
        ht_joint_choose((const char *const *)joints, joint, error))
        return true;
    ht_error_prefix(error, "%s", header->path);
    return false;
}

char *ht_joint_column(const char *joint, const char *part) {
    return joint ? g_strconcat(joint, "_", part, NULL) : g_strdup(part);
}

static bool find_columns(const ht_header *header, ht_samples *samples, sample_columns *columns,
                         ht_error *error) {
    columns->participant = ht_header_find(header, "participant");
    columns->trial = ht_header_find(header, "trial");
    g_autofree char *own_status = ht_joint_column(samples->joint, "status");
    columns->status = ht_header_find(header, own_status);
    if (columns->status == HT_NO_COLUMN)
        columns->status = ht_header_find(header, "status");
    samples->has_participant = columns->participant != HT_NO_COLUMN;
    samples->has_trial = columns->trial != HT_NO_COLUMN;
    if (!ht_header_require(header, "t", &columns->time, error))
        return false;
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        g_autofree char *name = ht_joint_column(samples->joint, HT_AXIS_NAMES[axis]);
        if (!ht_header_require(header, name, &columns->position[axis], error))
            return axis == 2;
        samples->axes++;
    }
    return true;
}

static const char *text_at(const ht_reader *reader, int column) {
    return column == HT_NO_COLUMN ? "" : reader->row.cells[column];
}

static bool number_at(ht_reader *reader, int column, double *value, ht_error *error) {
    if (ht_reader_number(reader, column, value))
        return true;
    *value = NAN;
    const char *text = reader->row.cells[column];
    return ht_cell_is_missing(text) ||
           ht_fail_not_number(reader->header, reader->row.line, column, text, error);
}

static void reserve(ht_recording *recording, size_t capacity) {
    ht_series *series = recording->series;
    recording->capacity = capacity;
    series->time_seconds = g_renew(double, series->time_seconds, capacity);
    for (int axis = 0; axis < series->axes; axis++)
        series->position[axis] = g_renew(double, series->position[axis], capacity);
}

/* Moves `*current` to the row's trial. */
static bool follow_trial(ht_samples *samples, const ht_reader *reader,
                         const sample_columns *columns, ht_recording **current, ht_error *error) {
    const char *participant = text_at(reader, columns->participant);
    const char *trial = text_at(reader, columns->trial);
    ht_recording *previous = *current;
    if (previous && ht_cell_is(trial, previous->trial) &&
        ht_cell_is(participant, previous->participant))
        return true;
    if (samples->has_participant)
        ht_cell_compose(reader->row.cells[columns->participant]);
    if (samples->has_trial)
        ht_cell_compose(reader->row.cells[columns->trial]);
    if ((*current = ht_samples_find(samples, participant, trial)))
        return true;
    if ((samples->has_participant && !*participant) || (samples->has_trial && !*trial))
        return ht_fail_at(error, reader->header, reader->row.line,
                          " has no participant or no trial; fill in every row, and remove any "
                          "row of units or remarks");
    /* Rows mostly come trial by trial, so the last one is complete. */
    if (previous)
        reserve(previous, previous->series->count);
    *current = g_new(ht_recording, 1);
    **current = (ht_recording){g_strdup(participant), g_strdup(trial), reader->row.line,
                               .series = ht_series_new(0, samples->axes)};
    g_ptr_array_add(samples->recordings, *current);
    g_hash_table_add(samples->by_identity, *current);
    return true;
}

static bool add_sample(ht_recording *recording, ht_reader *reader, const sample_columns *columns,
                       ht_error *error) {
    ht_series *series = recording->series;
    size_t at = series->count;
    if (at == recording->capacity)
        reserve(recording, at + at / 2 + 128);
    const char *status = columns->status == HT_NO_COLUMN ? "" : text_at(reader, columns->status);
    bool lost = *status && (g_ascii_strcasecmp(status, "lost") == 0 ||
                            g_ascii_strcasecmp(status, "repeated") == 0);
    for (int axis = 0; axis < series->axes; axis++) {
        if (!number_at(reader, columns->position[axis], &series->position[axis][at], error))
            return false;
        if (lost)
            series->position[axis][at] = NAN;
    }
    double *times = series->time_seconds;
    if (!number_at(reader, columns->time, &times[at], error))
        return false;
    if (recording->problem || (isnan(times[at]) && isnan(series->position[0][at])))
        return true;
    if (isnan(times[at]))
        recording->problem =
            g_strdup_printf("%s: %s %zu has a position but no time; fill in 't' or remove the row",
                            reader->header->path, ht_line_word(reader->header), reader->row.line);
    else if (at > 0 && times[at] < times[at - 1])
        recording->problem = g_strdup_printf(
            "%s: %s %zu: time runs backward, to %s; sort the rows by 't', or give each trial a "
            "name of its own in a column 'trial'",
            reader->header->path, ht_line_word(reader->header), reader->row.line,
            text_at(reader, columns->time));
    else
        series->count++;
    return true;
}

static bool read_rows(ht_samples *samples, ht_reader *reader, const sample_columns *columns,
                      ht_error *error) {
    const char *path = reader->header->path;
    ht_recording *current = NULL;
    for (size_t count = 0; ht_reader_next(reader, error); count++) {
        if (!reader->row.cells)
            return count > 0 || ht_fail(error, "%s: has no rows below its header; add them", path);
        if (count == MAX_SAMPLES ||
            (count == SAMPLES_BEFORE_FORECAST &&
             ht_records_foresee_excess(reader->records, MAX_SAMPLES + reader->row.line - count)))
            return ht_fail(error, "%s: has more than the limit of %d samples; split it", path,
                           MAX_SAMPLES);
        if (!follow_trial(samples, reader, columns, &current, error) ||
            !add_sample(current, reader, columns, error))
            return false;
    }
    return false;
}

static bool has_depth(const ht_samples *samples) {
    for (guint i = 0; samples->axes == 3 && i < samples->recordings->len; i++) {
        const ht_series *series = ((ht_recording *)samples->recordings->pdata[i])->series;
        for (size_t at = 0; at < series->count; at++)
            if (!isnan(series->position[2][at]))
                return true;
    }
    return false;
}

/* Drops a z column that is wholly empty, and any position of which a part is missing. */
static void settle_missing(ht_samples *samples) {
    samples->axes = has_depth(samples) ? 3 : 2;
    for (guint i = 0; i < samples->recordings->len; i++) {
        ht_series *series = ((ht_recording *)samples->recordings->pdata[i])->series;
        series->axes = samples->axes;
        for (size_t at = 0; at < series->count; at++) {
            bool missing = false;
            for (int axis = 0; axis < series->axes; axis++)
                missing |= isnan(series->position[axis][at]);
            for (int axis = 0; missing && axis < series->axes; axis++)
                series->position[axis][at] = NAN;
        }
    }
}

ht_samples *ht_samples_read(const char *path, const char *joint, ht_error *error) {
    static const char *const expected[] = {"participant", "trial", "t", "x", "y", NULL};
    g_autoptr(ht_reader) reader = ht_reader_open(path, expected, error);
    if (!reader)
        return NULL;
    g_autoptr(ht_samples) samples = g_new0(ht_samples, 1);
    samples->recordings = g_ptr_array_new_with_free_func(free_recording);
    samples->by_identity = g_hash_table_new(hash_identity, same_identity);
    samples->joint = joint;
    samples->line_word = ht_line_word(reader->header);
    sample_columns columns;
    if (!choose_joint(reader->header, &samples->joint, error) ||
        !find_columns(reader->header, samples, &columns, error) ||
        !read_rows(samples, reader, &columns, error) ||
        !ht_reader_check_mark(reader, HT_DECIMAL_POINT, error) ||
        !ht_reader_check_mark(reader, HT_DECIMAL_COMMA, error))
        return NULL;
    settle_missing(samples);
    return g_steal_pointer(&samples);
}
