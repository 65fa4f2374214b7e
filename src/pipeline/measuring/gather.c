/* Tracks come back from the workers in any order, so they are read again from their files, a row at
 * a time. Cells are copied as text. A recording that was cut gives the rows of its pieces. */
#include "pipeline/measuring/gather.h"

#include "core/file.h"
#include "datasets/reader.h"
#include "datasets/writer.h"
#include "pipeline/output/output.h"
#include "pipeline/tracking/starts.h"

typedef struct {
    const ht_study *study;
    const GArray *outcomes;
    const ht_settings *settings;
    const char *folder;
    GPtrArray *names; /* of all trials' points; NULL stands for plain x and y */
    guint parts;      /* columns for each point */
    bool is_calibrated;
    size_t next; /* the trial to write */
} gathering;

static bool is_whole(const gathering *job, size_t index) {
    const ht_outcome *outcome = HT_OUTCOME(job->outcomes, index);
    if (outcome->placing)
        return outcome->placing->facts.samples > 0;
    return outcome->fate != HT_FATE_FAILED &&
           (job->study->samples ? job->study->recordings[index] && outcome->fate != HT_FATE_EXCLUDED
                                : outcome->track_name && outcome->frames.decoded > 0);
}

static bool names_participants(const gathering *job) {
    return job->study->files->trials || job->settings->splitting.is_wanted;
}

/* Starts the line for a recording's `row`, unless that is in no trial. `*piece` starts at 0. */
static bool append_identity(const gathering *job, const ht_outcome *outcome, size_t row,
                            guint *piece, GString *csv) {
    if (outcome->pieces) {
        const GArray *pieces = outcome->pieces;
        while (*piece + 1 < pieces->len && HT_OUTCOME(pieces, *piece + 1)->excerpt.first_row <= row)
            ++*piece;
        outcome = HT_OUTCOME(pieces, *piece);
        if (row < outcome->excerpt.first_row ||
            row >= outcome->excerpt.first_row + outcome->excerpt.rows)
            return false;
    }
    if (names_participants(job))
        ht_csv_text(csv, outcome->participant);
    ht_csv_text(csv, outcome->trial);
    return true;
}

static ht_point_names points_of(const gathering *job, size_t index) {
    ht_clip_settings clip = ht_clip_settings_of(HT_OUTCOME(job->outcomes, index), job->settings);
    ht_point_names points = ht_clip_points(&clip);
    for (int i = 0; i < points.count; i++)
        points.names[i] =
            g_intern_string(points.names[i] ? points.names[i] : job->settings->analysed);
    return points;
}

static char *column_name(const gathering *job, const char *name, int part) {
    const char *const parts[] = {"x", "y", job->is_calibrated ? "z" : name ? "conf" : "confidence"};
    return ht_joint_column(name, parts[part]);
}

static void append_header(const gathering *job, GString *csv) {
    const ht_samples *samples = job->study->samples;
    if (names_participants(job))
        ht_csv_text(csv, "participant");
    ht_csv_text(csv, "trial");
    ht_csv_text(csv, "t");
    for (int axis = 0; samples && axis < samples->axes; axis++) {
        g_autofree char *column = ht_joint_column(samples->joint, HT_AXIS_NAMES[axis]);
        ht_csv_text(csv, column);
    }
    for (guint i = 0; i < job->names->len * job->parts; i++) {
        g_autofree char *column =
            column_name(job, job->names->pdata[i / job->parts], (int)(i % job->parts));
        ht_csv_text(csv, column);
    }
    ht_csv_end_row(csv);
}

/* The track's column for `t` and for each column after it. The caller frees the array. */
static int *match_columns(const gathering *job, size_t index, const ht_header *header) {
    ht_point_names points = points_of(job, index);
    int *columns = g_new(int, 1 + job->names->len * job->parts);
    columns[0] = ht_header_find(header, "t");
    for (guint i = 0; i < job->names->len * job->parts; i++) {
        const char *name = job->names->pdata[i / job->parts];
        bool is_plain = points.is_plain && name == points.names[0];
        g_autofree char *column = column_name(job, is_plain ? NULL : name, (int)(i % job->parts));
        columns[1 + i] = ht_header_find(header, column);
    }
    return columns;
}

static void append_series(const gathering *job, size_t index, GString *csv) {
    const ht_series *series = job->study->recordings[index]->series;
    guint piece = 0;
    for (size_t row = 0; row < series->count; row++) {
        if (!append_identity(job, HT_OUTCOME(job->outcomes, index), row, &piece, csv))
            continue;
        ht_csv_number(csv, series->time_seconds[row]);
        for (int axis = 0; axis < series->axes; axis++)
            ht_csv_number(csv, series->position[axis][row]);
        ht_csv_end_row(csv);
    }
}

static bool append_track(const gathering *job, size_t index, GString *csv, ht_error *error) {
    const ht_outcome *outcome = HT_OUTCOME(job->outcomes, index);
    g_autofree char *path = g_build_filename(
        job->folder, outcome->placing ? outcome->placing->track_name : outcome->track_name, NULL);
    g_autoptr(ht_reader) reader = ht_reader_open(path, (const char *[]){"frame", "t", NULL}, error);
    if (!reader)
        return false;
    g_autofree int *columns = match_columns(job, index, reader->header);
    guint piece = 0;
    for (size_t row = 0; ht_reader_next(reader, error); row++) {
        if (!reader->row.cells)
            return true;
        if (!append_identity(job, outcome, row, &piece, csv))
            continue;
        for (guint i = 0; i <= job->names->len * job->parts; i++)
            ht_csv_text(csv, columns[i] == HT_NO_COLUMN ? "" : reader->row.cells[columns[i]]);
        ht_csv_end_row(csv);
    }
    return false;
}

static bool append_next(void *context, GString *csv, ht_error *error) {
    gathering *job = context;
    if (job->next == 0 && job->outcomes->len)
        append_header(job, csv);
    for (size_t before = csv->len; csv->len == before && job->next < job->outcomes->len;
         job->next++) {
        if (is_whole(job, job->next) && job->study->samples)
            append_series(job, job->next, csv);
        else if (is_whole(job, job->next) && !append_track(job, job->next, csv, error))
            return false;
    }
    return true;
}

bool ht_gather_samples(const ht_study *study, const GArray *outcomes, const ht_settings *settings,
                       const char *out_folder, ht_error *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    gathering job = {study, outcomes, settings, out_folder, names, .parts = 3};
    for (size_t i = 0; i < outcomes->len; i++) {
        if (study->samples || !is_whole(&job, i))
            continue;
        const ht_outcome *outcome = HT_OUTCOME(outcomes, i);
        job.is_calibrated = outcome->placing != NULL;
        job.parts = job.is_calibrated && ht_view_count(outcome) == 1 ? 2 : 3;
        ht_point_names points = points_of(&job, i);
        for (int point = 0; point < points.count; point++)
            if (!g_ptr_array_find(names, points.names[point], NULL))
                g_ptr_array_add(names, (char *)points.names[point]);
    }
    if (names->len == 0 && !study->samples)
        return true;
    g_autofree char *path = g_build_filename(out_folder, HT_SAMPLES_NAME, NULL);
    return ht_file_write_parts(path, append_next, &job, error);
}
