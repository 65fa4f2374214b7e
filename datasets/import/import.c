/* Every file is opened twice: first for its header, since the columns of samples.csv are those of
 * all files together, and then for its frames, which go straight to the disk. */
#include "datasets/import/import.h"

#include "datasets/import/convert.h"
#include "datasets/import/identity.h"
#include "datasets/import/naming.h"
#include "datasets/writer.h"

#include <math.h>

typedef struct {
    const char *path;
    GStrv identity;
    const char *space; /* interned; NULL once the file has failed */
    const ht_import_format *format;
    GPtrArray *joints;
    int axes;
    bool has_confidence;
    const char *length_unit; /* as written; NULL if not stated */
} input;

typedef struct {
    const ht_import_settings *settings;
    const ht_progress *progress;
    GArray *rules;
    input *inputs;
    size_t count, failed;
    ht_import_tally tally;
    const char *space;
    ht_sample_layout layout;
    const char *length_unit;
} batch;

static void clear_batch(batch *job) {
    for (size_t i = 0; i < job->count; i++) {
        g_strfreev(job->inputs[i].identity);
        g_clear_pointer(&job->inputs[i].joints, g_ptr_array_unref);
    }
    g_free(job->inputs);
    g_clear_pointer(&job->rules, g_array_unref);
    g_ptr_array_unref(job->layout.joints);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(batch, clear_batch)

/* A lone file's failure is the command's own, and is told once. */
static void give_up(batch *job, input *file, ht_error *error) {
    ht_error_prefix(error, "%s", file->path);
    if (job->count > 1)
        ht_progress_note(job->progress, "%s", error->message);
    file->space = NULL;
    job->failed++;
}

/* What must be the same for positions to be comparable. */
static const char *space_of(const ht_source *source) {
    const char *unit = !source->unit                ? "a unit that is not stated"
                       : source->unit->per_base > 0 ? "metres"
                                                    : "pixels";
    g_autofree char *space = source->axes == 3
                                 ? g_strdup_printf("3D in %s", unit)
                                 : g_strdup_printf("2D in %s, %s", unit, source->format->plane);
    return g_intern_string(space);
}

static bool survey(const batch *job, input *file, ht_identities *identities, ht_error *error) {
    g_autoptr(ht_source) source = ht_source_open(file->path, job->settings, error);
    g_autoptr(GPtrArray) told_later = g_ptr_array_new_with_free_func(g_free);
    if (!source || !(file->joints = ht_naming_apply(job->rules, source, told_later, error)) ||
        !(file->identity = ht_identities_add(identities, file->path, error)))
        return false;
    file->space = space_of(source);
    file->length_unit = !source->unit ? NULL : source->unit->per_base > 0 ? "m" : "px";
    file->format = source->format;
    file->axes = source->axes;
    file->has_confidence = source->has_confidence;
    return true;
}

static const char *commonest_space(const batch *job) {
    g_autoptr(GHashTable) counts = g_hash_table_new(NULL, NULL);
    const char *commonest = NULL;
    for (size_t i = 0, most = 0; i < job->count; i++) {
        const char *space = job->inputs[i].space;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, space)) + 1;
        g_hash_table_insert(counts, (void *)space, GSIZE_TO_POINTER(count));
        if (space && count > most) {
            most = count;
            commonest = space;
        }
    }
    return commonest;
}

static bool join_layout(batch *job, const input *file, GHashTable *known, ht_error *error) {
    if (file->space != job->space)
        return ht_fail(error, "is %s, but the study is %s; import it as a study of its own",
                       file->space, job->space);
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (guint i = 0; i < file->joints->len; i++)
        if (file->joints->pdata[i] && !g_hash_table_contains(known, file->joints->pdata[i]))
            g_ptr_array_add(added, file->joints->pdata[i]);
    if (job->layout.joints->len + added->len > HT_IMPORT_MAX_POINTS)
        return ht_fail(error, "takes the study past the limit of %d points; choose with --points",
                       HT_IMPORT_MAX_POINTS);
    for (guint i = 0; i < added->len; i++)
        g_hash_table_add(known, added->pdata[i]);
    g_ptr_array_extend(job->layout.joints, added, NULL, NULL);
    job->length_unit = file->length_unit;
    job->layout.axes = file->axes;
    job->layout.has_confidence |= file->has_confidence;
    return true;
}

static void name_trials_apart(const batch *job) {
    g_autofree ht_named_trial *trials = g_new(ht_named_trial, job->count);
    size_t count = 0;
    for (const input *file = job->inputs; file < job->inputs + job->count; file++)
        if (file->space)
            trials[count++] = ht_identity_names(file->identity);
    ht_name_trials_apart(trials, count, job->progress);
}

static void plan(batch *job, ht_identities *identities, ht_error *error) {
    for (input *file = job->inputs; file < job->inputs + job->count; file++)
        if (!survey(job, file, identities, error))
            give_up(job, file, error);
    job->space = commonest_space(job);
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (input *file = job->inputs; file < job->inputs + job->count; file++)
        if (file->space && !join_layout(job, file, known, error))
            give_up(job, file, error);
    name_trials_apart(job);
}

static bool convert(batch *job, const input *file, ht_import_output *output, ht_error *error) {
    g_autoptr(ht_source) source = ht_source_open(file->path, job->settings, error);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) joints = source ? ht_naming_apply(job->rules, source, notes, error) : NULL;
    if (!joints || !ht_convert_frames(source, joints, file->identity, &job->layout, output,
                                      &job->tally, notes, error))
        return false;
    for (guint i = 0; i < notes->len; i++)
        ht_progress_note(job->progress, "%s: %s", file->path, (const char *)notes->pdata[i]);
    return true;
}

/* `last` may be NULL. */
static void add_row(GString *table, const char *const *cells, const char *last) {
    for (; *cells; cells++)
        ht_csv_text(table, *cells);
    if (last)
        ht_csv_text(table, last);
    ht_csv_end_row(table);
}

static void note_mixed_formats(const batch *job) {
    const input *first = NULL;
    for (const input *file = job->inputs; file < job->inputs + job->count; file++) {
        if (file->space && !first)
            first = file;
        if (file->space && file->format != first->format) {
            ht_progress_note(
                job->progress,
                "%s is %s and %s is %s; axes are not turned, so check that they point the same way",
                first->path, first->format->choice.name, file->path, file->format->choice.name);
            return;
        }
    }
}

static void note_doubted(const batch *job) {
    const ht_import_tally *tally = &job->tally;
    if (tally->doubted > 0)
        ht_progress_note(job->progress,
                         "%zu of %zu positions are below --min-confidence %g, and count as "
                         "missing; the greatest share is %.1f%%, in %s",
                         tally->doubted, tally->positions, tally->least_confidence,
                         100 * tally->worst_share, tally->worst_path);
}

static void summarise(const batch *job, const char *folder) {
    GPtrArray *joints = job->layout.joints;
    g_autofree char *list = ht_naming_list(joints);
    size_t trials = job->count - job->failed;
    ht_progress_note(job->progress, "%s: %zu trial%s, %zu frame%s, %s; points: %s", folder, trials,
                     trials == 1 ? "" : "s", job->tally.rows, job->tally.rows == 1 ? "" : "s",
                     job->space, list);
    if (!job->settings->pattern && trials > 1)
        ht_progress_note(job->progress, "all trials count as one participant's; --pattern takes "
                                        "participants and labels from the files' names");
    bool has_default = joints->len == 1 ||
                       g_ptr_array_find_with_equal_func(joints, "index_tip", g_str_equal, NULL);
    ht_progress_note(job->progress, "next: handtrace run %s -o results%s", folder,
                     has_default ? "" : " --joint NAME, with the point to analyse");
}

static bool write_study(batch *job, const char *folder, const ht_identities *identities,
                        ht_error *error) {
    g_autoptr(ht_import_output) output = ht_import_output_open(folder, error);
    if (!output)
        return false;
    g_autoptr(GString) trials = g_string_new(NULL);
    add_row(trials, ht_identities_columns(identities), job->length_unit ? "length_unit" : NULL);
    ht_convert_header(&job->layout, output);
    for (size_t i = 0; i < job->count; i++) {
        input *file = &job->inputs[i];
        if (!file->space)
            continue;
        bool is_done = convert(job, file, output, error);
        ht_import_output_settle(output, is_done);
        if (is_done)
            add_row(trials, (const char *const *)file->identity, job->length_unit);
        else
            give_up(job, file, error);
        ht_progress_step(job->progress, "importing", i + 1, job->count);
    }
    if (job->failed == job->count)
        return true;
    if (!ht_import_output_finish(output, trials, error))
        return false;
    note_mixed_formats(job);
    note_doubted(job);
    summarise(job, folder);
    return true;
}

bool ht_import(const char *const *paths, const char *folder, const ht_import_settings *settings,
               const ht_progress *progress, ht_error *error) {
    if (settings->keeps_times && !isnan(settings->frames_per_second))
        return ht_fail_usage(error, "give fps or keep-times, not both");
    size_t count = g_strv_length((char **)paths);
    g_auto(batch) job = {settings, progress, .inputs = g_new0(input, count), .count = count,
                         .layout.joints = g_ptr_array_new()};
    for (size_t i = 0; i < count; i++)
        job.inputs[i].path = paths[i];
    g_autoptr(ht_identities) identities = ht_identities_new(settings->pattern, paths, error);
    if (!identities || !(job.rules = ht_naming_rules(settings, error)) ||
        !ht_import_output_check(folder, paths, error))
        return false;
    plan(&job, identities, error);
    if (job.failed < count && !write_study(&job, folder, identities, error))
        return false;
    if (job.failed == 0 || count == 1)
        return job.failed == 0;
    return ht_fail(error, "%zu of %zu files failed; %s", job.failed, count,
                   job.failed < count ? "the rest is written" : "nothing is written");
}
