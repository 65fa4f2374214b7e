#include "datasets/sample_row.h"

#include "datasets/cell.h"

#include <math.h>

bool ht_sample_number(ht_reader *reader, int column, double *value, ht_error *error) {
    if (column != HT_NO_COLUMN && ht_reader_number(reader, column, value))
        return true;
    *value = NAN;
    const char *text = ht_sample_text(reader, column);
    return !*text || ht_cell_is_missing(text) ||
           ht_fail_not_number(reader->header, reader->row.line, column, text, error);
}

static void spread_missing(double *parts, int count) {
    bool is_missing = false;
    for (int part = 0; part < count; part++)
        is_missing |= isnan(parts[part]);
    for (int part = 0; is_missing && part < count; part++)
        parts[part] = NAN;
}

static bool read_numbers(ht_reader *reader, const int *columns, int count, double *values,
                         ht_error *error) {
    for (int part = 0; part < count; part++)
        if (columns[part] != HT_NO_COLUMN &&
            !ht_sample_number(reader, columns[part], &values[part], error))
            return false;
    return true;
}

static bool read_joint(ht_reader *reader, const ht_joint_columns *columns, ht_joint_sample *joint,
                       ht_error *error) {
    static const ht_joint_sample missing = {{NAN, NAN, NAN}, NAN, {NAN, NAN, NAN, NAN}};
    *joint = missing;
    int turns = columns->orientation[0] == HT_NO_COLUMN ? 0 : 4;
    if (!read_numbers(reader, columns->position, HT_MAX_AXES, joint->position, error) ||
        !read_numbers(reader, &columns->confidence, 1, &joint->confidence, error) ||
        !read_numbers(reader, columns->orientation, turns, joint->orientation, error))
        return false;
    spread_missing(joint->orientation, turns);
    const char *status = ht_sample_text(reader, columns->status);
    /* OpenPose writes zeros for a joint that it did not find. */
    bool is_unfound = joint->confidence == 0 && joint->position[0] == 0 && joint->position[1] == 0;
    if (is_unfound || (*status && (g_ascii_strcasecmp(status, "lost") == 0 ||
                                   g_ascii_strcasecmp(status, "repeated") == 0)))
        *joint = missing;
    return true;
}

bool ht_sample_read(ht_reader *reader, const ht_sample_columns *columns, double *seconds,
                    ht_joint_sample *joints, ht_error *error) {
    for (int joint = 0; joint < columns->joint_count; joint++)
        if (!read_joint(reader, &columns->joints[joint], &joints[joint], error))
            return false;
    return ht_sample_number(reader, columns->time, seconds, error);
}

void ht_sample_settle(ht_joint_sample *joint, int axes) {
    spread_missing(joint->position, axes);
}

bool ht_sample_check_identity(const ht_reader *reader, const ht_sample_columns *columns,
                              ht_error *error) {
    const int names[] = {columns->participant, columns->trial};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (names[i] == HT_NO_COLUMN)
            continue;
        ht_cell_compose(reader->row.cells[names[i]]);
        if (!*reader->row.cells[names[i]])
            return ht_fail_at(error, reader->header, reader->row.line,
                              " has no participant or no trial; fill in every row, and remove any "
                              "row of units or remarks");
    }
    return true;
}

bool ht_sample_is_blank(double seconds, const ht_joint_sample *joints, int count) {
    bool is_blank = isnan(seconds);
    for (int joint = 0; is_blank && joint < count; joint++)
        is_blank = isnan(joints[joint].position[0]);
    return is_blank;
}

bool ht_sample_check_time(const ht_reader *reader, const ht_sample_columns *columns, double seconds,
                          double earlier_seconds, ht_error *error) {
    if (isnan(seconds))
        return ht_fail_at(error, reader->header, reader->row.line,
                          " has a position but no time; fill in 't' or remove the row");
    return seconds >= earlier_seconds ||
           ht_fail_at(error, reader->header, reader->row.line,
                      ": time runs backward, to %s; sort the rows by 't', or give each trial a "
                      "name of its own in a column 'trial'",
                      ht_sample_text(reader, columns->time));
}
