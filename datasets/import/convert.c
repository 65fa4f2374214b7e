#include "datasets/import/convert.h"

#include "datasets/import/naming.h"
#include "datasets/import/timing.h"
#include "datasets/samples.h"
#include "datasets/writer.h"

#include <math.h>

enum {
    BATCH_BYTES = 1 << 18,
    ABSENT = -1,
};

typedef struct {
    const ht_source *source;
    const ht_sample_layout *layout;
    ht_import_output *output;
    int *points; /* for each joint of the layout, the source's point or ABSENT */
    GString *identity, *text;
    double per_metre, least_confidence;
    size_t rows, measured, doubted, zeros;
} conversion;

void ht_convert_header(const ht_sample_layout *layout, ht_import_output *output) {
    g_autoptr(GString) text = g_string_new("participant,trial,frame,t,");
    for (guint i = 0; i < layout->joints->len; i++)
        for (int part = 0; part < layout->axes + layout->has_confidence; part++) {
            g_autofree char *name = ht_joint_column(
                layout->joints->pdata[i], part < layout->axes ? HT_AXIS_NAMES[part] : "conf");
            ht_csv_text(text, name);
        }
    ht_csv_end_row(text);
    ht_import_output_add(output, text);
    ht_import_output_settle(output, true);
}

static bool is_measured(conversion *job, const double *value) {
    bool is_zero = job->source->format->zeros_are_missing;
    for (int axis = 0; axis < job->layout->axes; axis++) {
        if (!isfinite(value[axis]))
            return false;
        is_zero &= value[axis] == 0;
    }
    bool is_doubted = value[HT_CONFIDENCE] < job->least_confidence;
    job->zeros += is_zero;
    job->doubted += is_doubted;
    job->measured += !is_zero && !is_doubted;
    return !is_zero && !is_doubted;
}

static bool write_frame(void *context, double frame, double seconds, ht_error *error) {
    static const double nothing[HT_POINT_PARTS] = {NAN, NAN, NAN, NAN};
    conversion *job = context;
    if (job->rows++ == HT_MAX_SAMPLES)
        return ht_fail(error, "takes the study past the limit of %d rows; make several studies",
                       HT_MAX_SAMPLES);
    GString *text = g_string_append_len(job->text, job->identity->str, (gssize)job->identity->len);
    ht_csv_number(text, frame);
    ht_csv_number(text, seconds);
    for (guint i = 0; i < job->layout->joints->len; i++) {
        const double *value =
            job->points[i] == ABSENT ? nothing : job->source->values[job->points[i]];
        const double *position = is_measured(job, value) ? value : nothing;
        for (int axis = 0; axis < job->layout->axes; axis++)
            ht_csv_number(text, position[axis] / job->per_metre);
        if (job->layout->has_confidence)
            ht_csv_number(text, value[HT_CONFIDENCE]);
    }
    ht_csv_end_row(text);
    if (text->len >= BATCH_BYTES)
        ht_import_output_add(job->output, text);
    return true;
}

static int *match_points(const ht_sample_layout *layout, const GPtrArray *joints,
                         GPtrArray *notes) {
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < joints->len; i++)
        if (joints->pdata[i])
            g_hash_table_insert(numbers, joints->pdata[i], GINT_TO_POINTER(i + 1));
    int *points = g_new(int, layout->joints->len);
    g_autoptr(GPtrArray) absent = g_ptr_array_new();
    for (guint i = 0; i < layout->joints->len; i++) {
        points[i] = GPOINTER_TO_INT(g_hash_table_lookup(numbers, layout->joints->pdata[i])) - 1;
        if (points[i] == ABSENT)
            g_ptr_array_add(absent, layout->joints->pdata[i]);
    }
    g_autofree char *list = ht_naming_list(absent);
    if (absent->len > 0)
        g_ptr_array_add(notes, g_strdup_printf("lacks points that other files have: %s", list));
    return points;
}

static void add_notes(const conversion *job, GPtrArray *notes) {
    const ht_text *text = job->source->text;
    if (text && ht_records_sheet_name(text->records, 1))
        g_ptr_array_add(
            notes, g_strdup("only its first sheet is read; save any other as a file of its own"));
    if (job->zeros > 0)
        g_ptr_array_add(notes, g_strdup_printf("positions of zeros only, which count as missing: "
                                               "%zu",
                                               job->zeros));
    if (job->measured == 0)
        g_ptr_array_add(notes, g_strdup("has no measured position"));
}

static void add_to_tally(const conversion *job, ht_import_tally *tally) {
    size_t positions = job->doubted + job->measured;
    tally->rows = job->rows;
    tally->positions += positions;
    tally->doubted += job->doubted;
    if ((double)job->doubted <= tally->worst_share * (double)positions)
        return;
    tally->worst_share = (double)job->doubted / (double)positions;
    tally->worst_path = job->source->path;
    tally->least_confidence = job->least_confidence;
}

bool ht_convert_frames(ht_source *source, const GPtrArray *joints, char **identity,
                       const ht_sample_layout *layout, ht_import_output *output,
                       ht_import_tally *tally, GPtrArray *notes, ht_error *error) {
    g_autofree int *points = match_points(layout, joints, notes);
    g_autoptr(GString) start = g_string_new(NULL), text = g_string_new(NULL);
    ht_csv_text(start, identity[0]);
    ht_csv_text(start, identity[1]);
    double least = source->settings->least_confidence;
    conversion job = {source,
                      layout,
                      output,
                      points,
                      start,
                      text,
                      source->unit && source->unit->per_base > 0 ? source->unit->per_base : 1,
                      isnan(least) ? source->format->least_confidence : least,
                      .rows = tally->rows};
    if (!ht_timing_read(source, write_frame, &job, notes, error))
        return false;
    ht_import_output_add(output, text);
    add_notes(&job, notes);
    add_to_tally(&job, tally);
    return true;
}
