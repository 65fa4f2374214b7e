#include "pipeline/target/stream.h"

#include "datasets/trials.h"
#include "datasets/writer.h"
#include "pipeline/target/columns.h"
#include "predict/aim_model.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(ht_target_stream, ht_target_stream_free)

static const char *const REMEDIES[HT_TARGET_BAD_SAMPLE + 1] = {
    [HT_TARGET_NOT_TRACKED] =
        "the head or the hand is missing; check its columns, and that 't' is in seconds",
    [HT_TARGET_NO_RADIUS] = "a target has no radius; fill it in",
    [HT_TARGET_FACING_AWAY] = "the head faces no target; the forward axis must be as in training",
    [HT_TARGET_OTHER_SCALE] =
        "distances or radii are far from those in training; give the same unit",
    [HT_TARGET_BAD_SAMPLE] = "head_qx to head_qw are a zero quaternion, or one not of length 1",
};

typedef struct {
    const ht_aim_stream_request *request;
    ht_sample_stream *samples;
    const ht_skeleton *skeleton;
    const ht_table *trials; /* or NULL */
    GHashTable *trial_rows; /* from trial_key to a GArray of the rows that have it */
    int count, radius_columns[HT_MOST_TARGETS];
    ht_target_sphere targets[HT_MOST_TARGETS];
    size_t counts[G_N_ELEMENTS(REMEDIES)], first_lines[G_N_ELEMENTS(REMEDIES)];
} streaming;

static bool find_radii(streaming *job, bool are_needed, ht_error *error) {
    const ht_header *header =
        job->trials ? job->trials->header : ht_sample_stream_header(job->samples);
    for (int i = 0; i < job->count; i++) {
        g_autofree char *name = ht_radius_column(job->skeleton, i);
        job->radius_columns[i] = ht_header_find(header, name);
        if (are_needed && job->radius_columns[i] == HT_NO_COLUMN)
            return ht_fail(error, "%s: has no column %s, and the model reads radii; add it%s",
                           header->path, name, job->trials ? "" : ", or name a table of --trials");
    }
    return true;
}

/* Of what the samples name; each is NULL if they do not. The caller frees it. */
static char *trial_key(const char *participant, const char *trial) {
    participant = participant ? participant : "";
    return g_strdup_printf("%zu:%s%s", strlen(participant), participant, trial ? trial : "");
}

static const char *named_cell(const streaming *job, size_t row, const char *column) {
    return ht_sample_stream_has(job->samples, column)
               ? ht_table_cell(job->trials, row, ht_header_find(job->trials->header, column))
               : NULL;
}

static GHashTable *index_trials(const streaming *job) {
    GHashTable *index =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t row = 0; job->trials && row < job->trials->rows; row++) {
        g_autofree char *key =
            trial_key(named_cell(job, row, "participant"), named_cell(job, row, "trial"));
        GArray *rows = g_hash_table_lookup(index, key);
        if (!rows)
            g_hash_table_insert(index, g_strdup(key), rows = g_array_new(FALSE, FALSE, sizeof row));
        g_array_append_val(rows, row);
    }
    return index;
}

static bool look_up_radii(streaming *job, const ht_sample_row *sample, ht_error *error) {
    g_autofree char *key = trial_key(sample->participant, sample->trial);
    const GArray *rows = g_hash_table_lookup(job->trial_rows, key);
    size_t count = rows ? rows->len : 0;
    if (count == 1)
        return ht_aim_read_radii(job->trials, g_array_index(rows, size_t, 0), job->skeleton,
                                 job->targets, error);
    return ht_fail_at(error, ht_sample_stream_header(job->samples), sample->line,
                      " begins a trial that has %zu rows in %s; give both tables the same "
                      "participant and trial",
                      count, job->trials->header->path);
}

static bool read_radii(streaming *job, const ht_sample_row *sample, ht_error *error) {
    if (job->trials)
        return !sample->starts_trial || look_up_radii(job, sample, error);
    for (int i = 0; i < job->count; i++)
        if (!ht_sample_stream_number(job->samples, job->radius_columns[i], &job->targets[i].radius,
                                     error))
            return false;
    return true;
}

static void make_header(const streaming *job, GString *row) {
    ht_live_header_begin(row, job->samples);
    ht_csv_text(row, "predicted");
    for (int i = 0; i < job->count; i++) {
        g_autofree char *name = g_strconcat("p_", job->skeleton->joints[2 + i].name, NULL);
        ht_csv_text(row, name);
    }
    ht_csv_end_row(row);
}

static void make_row(const streaming *job, const ht_sample_row *sample,
                     const ht_target_prediction *answer, GString *row) {
    ht_live_row_begin(row, sample, ht_target_status_name(answer->status), answer->time_seconds);
    ht_csv_text(row, answer->target < 0 ? "" : job->skeleton->joints[2 + answer->target].name);
    for (int i = 0; i < job->count; i++)
        ht_csv_number(row, answer->probabilities ? answer->probabilities[i] : NAN);
    ht_csv_end_row(row);
}

static bool stream_rows(streaming *job, const ht_target_model *model, ht_error *error) {
    g_autoptr(ht_target_stream) stream = ht_target_stream_new(model, job->count);
    g_autoptr(GString) text = g_string_new(NULL);
    bool has_met_origin = false;
    make_header(job, text);
    for (ht_sample_row row; job->request->sink(job->request->context, text, error) &&
                            ht_sample_stream_next(job->samples, &row, error);) {
        if (!row.joints)
            return true;
        if (!read_radii(job, &row, error))
            return false;
        if (row.starts_trial)
            ht_target_stream_reset(stream);
        ht_target_sample sample =
            ht_aim_sample_of(row.seconds, row.joints, job->targets, job->count);
        if (model->origin_is_absent && ht_aim_drop_at_origin(job->targets, job->count) &&
            !has_met_origin) {
            ht_aim_note_origin(ht_sample_stream_name(job->samples), job->request->progress);
            has_met_origin = true;
        }
        const ht_target_prediction *answer = ht_target_stream_push(stream, &sample);
        if (job->counts[answer->status]++ == 0)
            job->first_lines[answer->status] = row.line;
        make_row(job, &row, answer, text);
    }
    return false;
}

static bool give_account(const streaming *job, ht_error *error) {
    const char *name = ht_sample_stream_name(job->samples);
    size_t troubled = 0, answered = job->counts[HT_TARGET_OK] + job->counts[HT_TARGET_UNDECIDED];
    for (size_t status = 0; status < G_N_ELEMENTS(REMEDIES); status++) {
        if (!REMEDIES[status] || !job->counts[status])
            continue;
        troubled += job->counts[status];
        ht_progress_note(job->request->progress, "%s: %zu rows, from line %zu on, are %s: %s", name,
                         job->counts[status], job->first_lines[status],
                         ht_target_status_name((ht_target_status)status), REMEDIES[status]);
    }
    if (!answered && job->counts[HT_TARGET_TOUCHED] > job->counts[HT_TARGET_WARMING_UP])
        return ht_fail(error,
                       "%s: the hand is inside a target from the start; give radii and "
                       "positions in one unit",
                       name);
    return troubled <= answered || ht_fail(error, "%s: most rows could not be predicted", name);
}

bool ht_aim_predict_table(const ht_aim_stream_request *request, ht_error *error) {
    g_autoptr(ht_target_model) model = ht_target_model_open(request->model, error);
    g_autoptr(ht_table) trials =
        model && request->trials ? ht_trials_read(request->trials, request->progress, NULL, error)
                                 : NULL;
    if (!model || (request->trials && !trials))
        return false;
    g_autoptr(ht_sample_stream) samples = ht_sample_stream_open(request->samples, NULL, error);
    g_autoptr(ht_skeleton) skeleton =
        samples ? ht_aim_skeleton_of(ht_sample_stream_header(samples), error) : NULL;
    if (!skeleton || !ht_sample_stream_want(samples, skeleton, error))
        return false;
    streaming job = {request, samples, skeleton, trials, .count = skeleton->count - 2};
    g_autoptr(GHashTable) trial_rows = index_trials(&job);
    job.trial_rows = trial_rows;
    if (!find_radii(&job, model->cues & HT_CUE_RADII, error))
        return false;
    if (model->is_simulated)
        ht_progress_note(request->progress, "%s has learned from simulated data", request->model);
    if (!model->beats_baselines)
        ht_progress_note(request->progress, "%s did not clearly beat the baselines in training",
                         request->model);
    return stream_rows(&job, model, error) && give_account(&job, error);
}
