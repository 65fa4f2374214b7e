/* Only the time and the chosen joints are turned into numbers and kept, so memory does not grow
 * with the table's width. */
#include "datasets/samples.h"

#include "core/memory.h"
#include "core/spelling.h"
#include "datasets/cell.h"
#include "datasets/dropouts.h"
#include "datasets/import/advice.h"
#include "datasets/sample_row.h"

#include <math.h>
#include <string.h>

enum {
    MAX_JOINT_SAMPLES = 100000000, /* rows times joints, when several are read */
    SHARES_BEFORE_FORECAST = 200,  /* so that too large a table does not fill the memory first */
};

const char *const HT_AXIS_NAMES[HT_MAX_AXES] = {"x", "y", "z"};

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
    g_free(recording->joints);
    ht_series_free(recording->series);
    g_free(recording);
}

void ht_samples_free(ht_samples *samples) {
    if (!samples)
        return;
    g_hash_table_unref(samples->by_identity);
    g_ptr_array_unref(samples->recordings);
    g_free(samples->skeleton);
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
    g_autofree char *hint = ht_suggestion(wanted, names);
    return ht_fail(error, "there is no joint '%s'; %s%s%s", wanted,
                   joints[0] ? "give --joint one of " : "leave --joint out", names, hint);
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

static void reserve(const ht_samples *samples, ht_recording *recording, size_t capacity) {
    ht_series *series = recording->series;
    recording->capacity = capacity;
    series->time_seconds = ht_array_resize(series->time_seconds, capacity, sizeof(double));
    for (int axis = 0; axis < series->axes; axis++)
        series->position[axis] = ht_array_resize(series->position[axis], capacity, sizeof(double));
    if (samples->skeleton)
        recording->joints = ht_array_resize(recording->joints, capacity * samples->skeleton->count,
                                            sizeof *recording->joints);
}

/* Moves `*current` to the row's trial. */
static bool follow_trial(ht_samples *samples, const ht_reader *reader,
                         const ht_sample_columns *columns, ht_recording **current,
                         ht_error *error) {
    const char *participant = ht_sample_text(reader, columns->participant);
    const char *trial = ht_sample_text(reader, columns->trial);
    ht_recording *previous = *current;
    if (previous && ht_cell_is(trial, previous->trial) &&
        ht_cell_is(participant, previous->participant))
        return true;
    if (!ht_sample_check_identity(reader, columns, error))
        return false;
    if ((*current = ht_samples_find(samples, participant, trial)))
        return true;
    /* Rows mostly come trial by trial, so the last one is complete. */
    if (previous)
        reserve(samples, previous, previous->series->count);
    *current = g_new(ht_recording, 1);
    **current = (ht_recording){g_strdup(participant), g_strdup(trial), reader->row.line,
                               .series = ht_series_new(0, samples->skeleton ? 0 : samples->axes)};
    g_ptr_array_add(samples->recordings, *current);
    g_hash_table_add(samples->by_identity, *current);
    return true;
}

static bool add_sample(const ht_samples *samples, ht_recording *recording, ht_reader *reader,
                       const ht_sample_columns *columns, ht_error *error) {
    ht_series *series = recording->series;
    size_t at = series->count;
    if (at == recording->capacity)
        reserve(samples, recording, at + at / 2 + 128);
    ht_joint_sample only;
    ht_joint_sample *joints =
        samples->skeleton ? &recording->joints[at * columns->joint_count] : &only;
    double *times = series->time_seconds;
    if (!ht_sample_read(reader, columns, &times[at], joints, error))
        return false;
    for (int axis = 0; axis < series->axes; axis++)
        series->position[axis][at] = joints->position[axis];
    if (recording->problem || ht_sample_is_blank(times[at], joints, columns->joint_count))
        return true;
    ht_error problem;
    if (ht_sample_check_time(reader, columns, times[at], at ? times[at - 1] : -INFINITY, &problem))
        series->count++;
    else
        recording->problem = g_strdup(problem.message);
    return true;
}

static bool read_rows(ht_samples *samples, ht_reader *reader, const ht_sample_columns *columns,
                      ht_error *error) {
    const char *path = reader->header->path;
    size_t limit = samples->skeleton ? MAX_JOINT_SAMPLES / columns->joint_count : HT_MAX_SAMPLES;
    ht_recording *current = NULL;
    for (size_t count = 0; ht_reader_next(reader, error); count++) {
        if (!reader->row.cells)
            return count > 0 || ht_fail(error, "%s: has no rows below its header; add them", path);
        if (count == limit ||
            (count == limit / SHARES_BEFORE_FORECAST &&
             ht_records_foresee_excess(reader->records, limit + reader->row.line - count)))
            return ht_fail(error, "%s: has more than the limit of %zu samples; split it", path,
                           limit);
        if (!follow_trial(samples, reader, columns, &current, error) ||
            !add_sample(samples, current, reader, columns, error))
            return false;
    }
    return false;
}

static size_t joint_samples_in(const ht_samples *samples, const ht_recording *recording) {
    return samples->skeleton ? recording->series->count * samples->skeleton->count : 0;
}

static bool has_depth(const ht_samples *samples) {
    for (guint i = 0; samples->axes == 3 && i < samples->recordings->len; i++) {
        const ht_recording *recording = samples->recordings->pdata[i];
        for (size_t at = 0; !samples->skeleton && at < recording->series->count; at++)
            if (!isnan(recording->series->position[2][at]))
                return true;
        for (size_t at = 0; at < joint_samples_in(samples, recording); at++)
            if (!isnan(recording->joints[at].position[2]))
                return true;
    }
    return false;
}

static void settle_series(ht_series *series, int axes) {
    series->axes = axes;
    for (size_t at = 0; at < series->count; at++) {
        bool missing = false;
        for (int axis = 0; axis < axes; axis++)
            missing |= isnan(series->position[axis][at]);
        for (int axis = 0; missing && axis < axes; axis++)
            series->position[axis][at] = NAN;
    }
    double **position = series->position;
    ht_dropouts_blank(
        &(ht_strided_path){series->count, axes, {position[0], position[1], position[2]}, 1});
}

static void settle_joints(const ht_samples *samples, const ht_recording *recording) {
    size_t count = recording->series->count, joints = (size_t)samples->skeleton->count;
    for (size_t at = 0; at < joint_samples_in(samples, recording); at++)
        ht_sample_settle(&recording->joints[at], samples->axes);
    for (size_t joint = 0; count > 0 && joint < joints; joint++) {
        double *first = recording->joints[joint].position;
        ht_dropouts_blank(&(ht_strided_path){count,
                                             samples->axes,
                                             {first, first + 1, first + 2},
                                             joints * sizeof(ht_joint_sample) / sizeof(double)});
    }
}

/* Drops a z column that is wholly empty, any position of which a part is missing, and dropouts. */
static void settle_missing(ht_samples *samples) {
    samples->axes = has_depth(samples) ? 3 : 2;
    for (guint i = 0; i < samples->recordings->len; i++) {
        ht_recording *recording = samples->recordings->pdata[i];
        if (samples->skeleton)
            settle_joints(samples, recording);
        else
            settle_series(recording->series, samples->axes);
    }
}

/* Takes over `skeleton`, which may be NULL. */
static ht_samples *read_samples(ht_reader *reader, const ht_sample_columns *columns,
                                ht_skeleton *skeleton, ht_error *error) {
    g_autoptr(ht_samples) samples = g_new(ht_samples, 1);
    *samples = (ht_samples){.line_word = ht_line_word(reader->header),
                            .skeleton = skeleton,
                            .axes = columns->joints->position[2] == HT_NO_COLUMN ? 2 : 3,
                            .has_participant = columns->participant != HT_NO_COLUMN,
                            .has_trial = columns->trial != HT_NO_COLUMN,
                            .recordings = g_ptr_array_new_with_free_func(free_recording),
                            .by_identity = g_hash_table_new(hash_identity, same_identity)};
    if (!read_rows(samples, reader, columns, error) || !ht_reader_check_marks(reader, error))
        return NULL;
    settle_missing(samples);
    return g_steal_pointer(&samples);
}

ht_samples *ht_samples_read(const char *path, const char *joint, ht_error *error) {
    g_autoptr(ht_reader) reader = ht_reader_open(path, HT_SAMPLE_HEADER_NAMES, error);
    g_autoptr(ht_sample_columns) columns =
        reader && choose_joint(reader->header, &joint, error)
            ? ht_sample_columns_of_joint(reader->header, joint, error)
            : NULL;
    if (!columns)
        ht_import_advise(path, error);
    ht_samples *samples = columns ? read_samples(reader, columns, NULL, error) : NULL;
    if (samples)
        samples->joint = joint;
    return samples;
}

/* An orientation whose columns are wholly empty is none. */
static void settle_orientations(ht_samples *samples) {
    ht_skeleton *skeleton = samples->skeleton;
    for (int joint = 0; joint < skeleton->count; joint++) {
        bool is_given = false;
        for (guint i = 0; skeleton->joints[joint].is_oriented && i < samples->recordings->len;
             i++) {
            const ht_recording *recording = samples->recordings->pdata[i];
            for (size_t at = 0; !is_given && at < recording->series->count; at++)
                is_given = !isnan(recording->joints[at * skeleton->count + joint].orientation[0]);
        }
        skeleton->joints[joint].is_oriented = is_given;
    }
}

ht_samples *ht_samples_read_joints(const char *path, const ht_skeleton *wanted, ht_error *error) {
    g_autoptr(ht_reader) reader = ht_reader_open(path, HT_SAMPLE_HEADER_NAMES, error);
    ht_skeleton *skeleton = NULL;
    g_autoptr(ht_sample_columns) columns =
        reader ? ht_sample_columns_of_skeleton(reader->header, wanted, &skeleton, error) : NULL;
    if (!columns)
        ht_import_advise(path, error);
    g_autoptr(ht_samples) samples = columns ? read_samples(reader, columns, skeleton, error) : NULL;
    if (!samples)
        return NULL;
    if (wanted && wanted->axes != samples->axes) {
        ht_fail_axes(reader->header, wanted->axes, error);
        return NULL;
    }
    skeleton->axes = samples->axes;
    if (!wanted)
        settle_orientations(samples);
    return g_steal_pointer(&samples);
}

bool ht_samples_check_rate(const ht_series *series, ht_error *error) {
    const double longest_step_seconds = 0.45; /* 2,000 Hz in milliseconds is past it */
    const size_t fewest_steps = 5;
    size_t steps = 0, long_steps = 0;
    for (size_t i = 1; i < series->count; i++) {
        double step = series->time_seconds[i] - series->time_seconds[i - 1];
        steps += step > 0;
        long_steps += step > longest_step_seconds;
    }
    return steps < fewest_steps || 2 * long_steps <= steps ||
           ht_fail(error, "most of its samples are half a second or more apart, as if 't' counted "
                          "milliseconds or frames; give 't' in seconds");
}
