#include "pipeline/effort/fitts_trials.h"

#include "datasets/levels.h"
#include "datasets/trials.h"
#include "kinematics/vectors.h"
#include "pipeline/effort/fitts_checks.h"

typedef struct {
    const ht_table *table;
    const ht_fitts_columns *columns;
    ht_vertical up;
    ht_fitts *fitts;
    double *spans; /* for each row, from the start to the target */
    ht_error *error;
} reading;

static bool read_number(const reading *job, size_t row, ht_fitts_column column, double *value) {
    return ht_table_number(job->table, row, column.index, value, job->error);
}

static bool fail_cell(const reading *job, size_t row, ht_fitts_column column, const char *wanted) {
    const ht_header *header = job->table->header;
    return ht_fail_at(job->error, header, ht_table_line(job->table, row),
                      " has '%s' in column '%s'; write %s, or exclude the row",
                      ht_table_cell(job->table, row, column.index), header->names[column.index],
                      wanted);
}

static bool read_size(const reading *job, size_t row, ht_fitts_column column, double *value) {
    return read_number(job, row, column, value) &&
           (!(*value < 1e-9 || *value > 1e9) ||
            fail_cell(job, row, column, "a number above 0 and up to 1e9"));
}

static bool read_place(const reading *job, size_t row, ht_fitts_place place, vector *point) {
    double parts[HT_MAX_AXES] = {0};
    for (int axis = 0; axis < job->columns->axes; axis++)
        if (!read_number(job, row, job->columns->places[place][axis], &parts[axis]))
            return false;
    *point = vector_of(parts);
    return true;
}

/* The azimuth runs from the axis after the vertical one to the next: from z to x if y is up. */
static void set_direction(ht_fitts_trial *trial, vector way, ht_vertical up) {
    double parts[HT_MAX_AXES];
    vector_store(parts, way);
    double first = parts[(up.axis + 1) % 3], second = parts[(up.axis + 2) % 3];
    trial->task[HT_TASK_INCLINATION] =
        atan2(hypot(first, second), up.sign * parts[up.axis]) * 180 / M_PI;
    /* Near the vertical, the azimuth is only the start's scatter. */
    trial->task[HT_TASK_AZIMUTH] =
        hypot(first, second) < 0.1 ? NAN : atan2(second, first) * 180 / M_PI;
}

static bool read_geometry(const reading *job, ht_fitts_trial *trial) {
    const ht_fitts_columns *columns = job->columns;
    vector start, end, target;
    if (!read_place(job, trial->row, HT_PLACE_START, &start) ||
        !read_place(job, trial->row, HT_PLACE_TARGET, &target) ||
        !read_place(job, trial->row, HT_PLACE_END, &end) ||
        !read_number(job, trial->row, columns->overshoot, &trial->overshoot))
        return false;
    vector axis = between(start, target);
    double span = job->spans[trial->row] = length(axis) > 0 ? length(axis) : NAN;
    if (columns->distance.index == HT_NO_COLUMN)
        trial->task[HT_TASK_DISTANCE] = span;
    axis = scaled(axis, 1 / span);
    if (columns->axes == 3)
        set_direction(trial, axis, job->up);
    double off_centre = fabs(trial->overshoot);
    if (columns->has_ends) {
        trial->overshoot = dot(between(target, end), axis);
        off_centre = length(between(target, end));
    } else {
        span = trial->task[HT_TASK_DISTANCE] * columns->place_scale;
    }
    trial->off_centre = off_centre;
    trial->travel = span + trial->overshoot;
    double radius = trial->task[HT_TASK_WIDTH] * columns->place_scale / 2;
    trial->miss = isnan(off_centre + radius) ? NAN : (double)(off_centre > radius);
    return true;
}

static bool has_angles(const ht_fitts_columns *columns) {
    return columns->inclination.index != HT_NO_COLUMN || columns->azimuth.index != HT_NO_COLUMN;
}

static bool read_degrees(const reading *job, size_t row, ht_fitts_column column, double *value) {
    if (!read_number(job, row, column, value))
        return false;
    *value *= g_strcmp0(column.unit, "rad") == 0 ? 180 / M_PI : 1;
    return true;
}

static bool read_angles(const reading *job, ht_fitts_trial *trial) {
    const ht_fitts_columns *columns = job->columns;
    double *inclination = &trial->task[HT_TASK_INCLINATION],
           *azimuth = &trial->task[HT_TASK_AZIMUTH];
    if (has_angles(columns) && (!read_degrees(job, trial->row, columns->inclination, inclination) ||
                                !read_degrees(job, trial->row, columns->azimuth, azimuth)))
        return false;
    if (fabs(*inclination) > 180.5) /* a rounded pi is a little over */
        return fail_cell(job, trial->row, columns->inclination, "an angle of up to 180 degrees");
    if (has_angles(columns) && columns->inclination.index == HT_NO_COLUMN)
        *inclination = 90;
    *azimuth = fmod(fmod(*azimuth, 360) + 360, 360);
    return true;
}

static bool read_miss(const reading *job, ht_fitts_trial *trial) {
    bool says_hit = job->columns->hit.index != HT_NO_COLUMN;
    ht_fitts_column column = says_hit ? job->columns->hit : job->columns->miss;
    const char *cell = ht_table_cell(job->table, trial->row, column.index);
    static const char *const words[] = {"0", "1", "0.0", "1.0", "false", "true", "no", "yes"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (g_ascii_strcasecmp(cell, words[i]) == 0) {
            trial->miss = i % 2 != says_hit;
            return true;
        }
    return !*cell || fail_cell(job, trial->row, column, "1 or 0, true or false, or yes or no");
}

static bool lacks(const reading *job, size_t row, int column) {
    return column != HT_NO_COLUMN && !*ht_table_cell(job->table, row, column);
}

static const char *reason_to_leave_out(const reading *job, const ht_fitts_trial *trial) {
    if (!(trial->seconds > 0))
        return "no movement time above 0";
    if (isnan(trial->task[HT_TASK_DISTANCE] + trial->task[HT_TASK_WIDTH]))
        return "no distance or width";
    if (job->fitts->has_directions && isnan(trial->task[HT_TASK_INCLINATION]))
        return "no direction";
    if (lacks(job, trial->row, job->columns->participant))
        return "no participant";
    return lacks(job, trial->row, job->columns->by) ? "no value for --by" : NULL;
}

static bool read_trial(const reading *job, ht_fitts_trial *trial) {
    const ht_fitts_columns *columns = job->columns;
    if (ht_cell_excludes(ht_table_cell(job->table, trial->row, columns->exclude))) {
        trial->left_out = "excluded";
        return true;
    }
    if (!read_number(job, trial->row, columns->time, &trial->seconds) ||
        !read_size(job, trial->row, columns->distance, &trial->task[HT_TASK_DISTANCE]) ||
        !read_size(job, trial->row, columns->width, &trial->task[HT_TASK_WIDTH]))
        return false;
    trial->seconds *= columns->seconds_per_unit;
    trial->task[HT_TASK_WIDTH] *= columns->width_scale;
    if (!read_geometry(job, trial) || !read_angles(job, trial) || !read_miss(job, trial))
        return false;
    trial->left_out = reason_to_leave_out(job, trial);
    return true;
}

static ht_fitts_trial *trial_at(const reading *job, size_t row) {
    return &g_array_index(job->fitts->trials, ht_fitts_trial, row);
}

/* Fills `levels`, and the int at `offset` of each trial in `rows`. */
static bool code_column(const reading *job, const GArray *rows, int column, GPtrArray *levels,
                        size_t offset) {
    g_autoptr(GArray) codes = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) firsts = g_array_new(FALSE, FALSE, sizeof(size_t));
    ht_levels_code(job->table, rows, column, levels, codes);
    g_autofree bool *is_seen = g_new0(bool, levels->len);
    for (guint i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        int code = g_array_index(codes, int, i);
        G_STRUCT_MEMBER(int, trial_at(job, row), offset) = code;
        if (!is_seen[code])
            g_array_append_val(firsts, row);
        is_seen[code] = true;
    }
    return ht_levels_check(job->table, firsts, column, false, job->error);
}

static bool read_levels(const reading *job, const ht_fitts_log *given, const GArray *rows,
                        int column, GPtrArray *levels, size_t offset) {
    return code_column(job, rows, column, levels, offset) &&
           ht_fitts_check_levels(given, rows, column, levels, offset, job->error);
}

ht_fitts *ht_fitts_trials_read(const ht_table *table, const ht_fitts_columns *columns,
                               ht_vertical up, ht_error *error) {
    g_autoptr(ht_fitts) fitts = ht_fitts_new();
    g_autofree double *spans = g_new(double, table->rows);
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(size_t));
    reading job = {table, columns, up, fitts, spans, error};
    fitts->has_directions = has_angles(columns) || columns->axes == 3;
    for (size_t row = 0; row < table->rows; row++) {
        ht_fitts_trial trial = {row, .task = {NAN, NAN, NAN, NAN}};
        if (!read_trial(&job, &trial))
            return NULL;
        g_array_append_val(fitts->trials, trial);
        if (!trial.left_out)
            g_array_append_val(rows, row);
    }
    if (rows->len == 0) {
        ht_error_set(error, HT_ERROR_INPUT, "%s: no row can be used (the first: %s)",
                     table->header->path, trial_at(&job, 0)->left_out);
        return NULL;
    }
    const ht_fitts_log given = {table->header, columns, trial_at(&job, 0), spans};
    bool is_read = ht_fitts_check(&given, rows, error) &&
                   read_levels(&job, &given, rows, columns->participant, fitts->participants,
                               offsetof(ht_fitts_trial, participant)) &&
                   read_levels(&job, &given, rows, columns->by, fitts->group_names,
                               offsetof(ht_fitts_trial, group));
    return is_read ? g_steal_pointer(&fitts) : NULL;
}
