#include "datasets/sample_stream.h"

#include "datasets/cell.h"
#include "datasets/sample_row.h"
#include "datasets/samples.h"

#include <math.h>

struct ht_sample_stream {
    ht_reader *reader;
    ht_sample_columns *columns;
    ht_skeleton *skeleton;
    int object_columns[HT_MAX_AXES];
    ht_joint_sample *joints;
    GString *participant, *trial;
    double seconds; /* of the row before; minus infinity at the start of a trial */
    bool has_shown_depth, is_wanted;
};

bool ht_sample_stream_want(ht_sample_stream *stream, const ht_skeleton *wanted, ht_error *error) {
    g_clear_pointer(&stream->columns, g_free);
    g_clear_pointer(&stream->skeleton, g_free);
    stream->is_wanted = wanted != NULL;
    stream->columns =
        ht_sample_columns_of_skeleton(stream->reader->header, wanted, &stream->skeleton, error);
    if (stream->columns)
        stream->joints = g_renew(ht_joint_sample, stream->joints, stream->skeleton->count);
    return stream->columns != NULL;
}

ht_sample_stream *ht_sample_stream_open(const char *path, const ht_skeleton *wanted,
                                        ht_error *error) {
    g_autoptr(ht_sample_stream) stream = g_new(ht_sample_stream, 1);
    *stream = (ht_sample_stream){ht_reader_open_live(path, HT_SAMPLE_HEADER_NAMES, error),
                                 .participant = g_string_sized_new(64),
                                 .trial = g_string_sized_new(64), .seconds = -INFINITY};
    if (!stream->reader || !ht_sample_stream_want(stream, wanted, error))
        return NULL;
    const ht_header *header = stream->reader->header;
    for (int axis = 0; axis < HT_MAX_AXES; axis++) {
        g_autofree char *name = ht_joint_column("object", HT_AXIS_NAMES[axis]);
        stream->object_columns[axis] = ht_header_find(header, name);
    }
    return g_steal_pointer(&stream);
}

void ht_sample_stream_free(ht_sample_stream *stream) {
    if (!stream)
        return;
    ht_reader_free(stream->reader);
    g_free(stream->columns);
    g_free(stream->skeleton);
    g_free(stream->joints);
    g_string_free(stream->participant, TRUE);
    g_string_free(stream->trial, TRUE);
    g_free(stream);
}

const char *ht_sample_stream_name(const ht_sample_stream *stream) {
    return stream->reader->header->path;
}

bool ht_sample_stream_has(const ht_sample_stream *stream, const char *column) {
    return ht_header_find(stream->reader->header, column) != HT_NO_COLUMN;
}

const ht_header *ht_sample_stream_header(const ht_sample_stream *stream) {
    return stream->reader->header;
}

const ht_skeleton *ht_sample_stream_skeleton(const ht_sample_stream *stream) {
    return stream->skeleton;
}

bool ht_sample_stream_number(const ht_sample_stream *stream, int column, double *value,
                             ht_error *error) {
    return ht_sample_number(stream->reader, column, value, error);
}

static bool is_same_trial(const ht_sample_stream *stream) {
    const ht_sample_columns *columns = stream->columns;
    return isfinite(stream->seconds) &&
           ht_cell_is(ht_sample_text(stream->reader, columns->trial), stream->trial->str) &&
           ht_cell_is(ht_sample_text(stream->reader, columns->participant),
                      stream->participant->str);
}

static bool follow_trial(ht_sample_stream *stream, ht_sample_row *row, ht_error *error) {
    const ht_sample_columns *columns = stream->columns;
    if (!is_same_trial(stream) && !ht_sample_check_identity(stream->reader, columns, error))
        return false;
    row->starts_trial = !is_same_trial(stream);
    if (row->starts_trial) {
        g_string_assign(stream->participant, ht_sample_text(stream->reader, columns->participant));
        g_string_assign(stream->trial, ht_sample_text(stream->reader, columns->trial));
        stream->seconds = -INFINITY;
    }
    row->participant = columns->participant == HT_NO_COLUMN ? NULL : stream->participant->str;
    row->trial = columns->trial == HT_NO_COLUMN ? NULL : stream->trial->str;
    return true;
}

/* A column z may be wholly empty, which only the rows can show. */
static bool settle_joints(ht_sample_stream *stream, ht_error *error) {
    const ht_header *header = stream->reader->header;
    int axes = stream->skeleton->axes;
    bool has_position = false;
    for (int joint = 0; joint < stream->skeleton->count; joint++) {
        has_position |= !isnan(stream->joints[joint].position[0]);
        stream->has_shown_depth |= !isnan(stream->joints[joint].position[2]);
        ht_sample_settle(&stream->joints[joint], axes);
    }
    if (!has_position || stream->has_shown_depth == (axes == 3))
        return true;
    return stream->is_wanted ? ht_fail_axes(header, axes, error)
                             : ht_fail_at(error, header, stream->reader->row.line,
                                          " has no z; fill it in, or remove the columns of z");
}

static bool read_object(const ht_sample_stream *stream, double *object, ht_error *error) {
    for (int axis = 0; axis < HT_MAX_AXES; axis++)
        if (!ht_sample_number(stream->reader, stream->object_columns[axis], &object[axis], error))
            return false;
    if (stream->skeleton->axes == 2 && !isnan(object[0]))
        object[2] = 0;
    return true;
}

bool ht_sample_stream_next(ht_sample_stream *stream, ht_sample_row *row, ht_error *error) {
    ht_reader *reader = stream->reader;
    *row = (ht_sample_row){0};
    do {
        if (!ht_reader_next(reader, error))
            return false;
        if (!reader->row.cells)
            return true;
        if (!ht_sample_read(reader, stream->columns, &row->seconds, stream->joints, error))
            return false;
    } while (ht_sample_is_blank(row->seconds, stream->joints, stream->skeleton->count));
    /* A stream cannot wait for later rows to settle a doubtful decimal mark. */
    if (!follow_trial(stream, row, error) || !settle_joints(stream, error) ||
        !ht_sample_check_time(reader, stream->columns, row->seconds, stream->seconds, error) ||
        !read_object(stream, row->object, error) || !ht_reader_check_marks(reader, error))
        return false;
    stream->seconds = row->seconds;
    row->joints = stream->joints;
    row->line = reader->row.line;
    return true;
}
