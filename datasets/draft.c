/* Videos whose fields agree in all but the camera are the views of one trial. */
#include "datasets/draft.h"

#include "core/file.h"
#include "datasets/cell.h"
#include "datasets/folder.h"
#include "datasets/pattern.h"
#include "datasets/repeats.h"
#include "datasets/trials.h"
#include "datasets/videos.h"
#include "datasets/writer.h"

#include <string.h>

typedef struct {
    char *participant, *trial;
    GPtrArray *labels;
    GHashTable *videos; /* by camera */
} row;

typedef struct {
    const char *folder;
    const ht_progress *progress;
    ht_pattern *pattern;
    GPtrArray *label_names, *cameras, *rows;
    GHashTable *rows_by_fields;
    bool names_cameras;
} drafting;

static void row_free(void *element) {
    row *self = element;
    g_free(self->participant);
    g_free(self->trial);
    g_ptr_array_unref(self->labels);
    g_hash_table_unref(self->videos);
    g_free(self);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(row, row_free)

static row *row_at(const drafting *job, size_t index) {
    return job->rows->pdata[index];
}

static bool is_camera(const char *field) {
    return g_str_equal(field, "camera") || g_str_equal(field, "view");
}

static bool sort_fields(drafting *job, ht_error *error) {
    int cameras = 0;
    for (const char *const *field = ht_pattern_fields(job->pattern); *field; field++) {
        if (g_regex_match_simple("^((video|point_[xy])(_\\d+)?|camera_\\d+)$", *field, 0, 0))
            return ht_fail_usage(error, "the column '%s' is made by init; rename that field",
                                 *field);
        job->names_cameras |= g_str_equal(*field, "camera");
        if (is_camera(*field))
            cameras++;
        else if (!g_str_equal(*field, "participant") && !g_str_equal(*field, "trial"))
            g_ptr_array_add(job->label_names, (char *)*field);
    }
    return cameras < 2 || ht_fail_usage(error, "give the pattern {camera} or {view}, not both");
}

/* Without a field for them, the participant is as in `import`, and the trial is the file's name, or
 * with several cameras what their names share. */
static row *read_name(const drafting *job, const char *path, const char **camera, ht_error *error) {
    g_auto(GStrv) values = ht_pattern_match(job->pattern, path, error);
    if (!values)
        return NULL;
    g_autoptr(row) made = g_new(row, 1);
    *made = (row){NULL, NULL, g_ptr_array_new_with_free_func(g_free), g_hash_table_new(NULL, NULL)};
    const char *const *fields = ht_pattern_fields(job->pattern);
    for (size_t i = 0; fields[i]; i++) {
        if (!*g_strstrip(values[i])) {
            ht_error_set(error, HT_ERROR_INPUT, "its name gives no %s; rename it", fields[i]);
            return NULL;
        }
        if (is_camera(fields[i]))
            *camera = g_intern_string(values[i]);
        else if (g_str_equal(fields[i], "participant"))
            made->participant = g_strdup(values[i]);
        else if (g_str_equal(fields[i], "trial"))
            made->trial = g_strdup(values[i]);
        else
            g_ptr_array_add(made->labels, g_strdup(values[i]));
    }
    if (!made->participant)
        made->participant = g_strdup("unknown");
    if (!made->trial)
        made->trial = **camera ? g_strdup("1") : ht_file_stem(path);
    return g_steal_pointer(&made);
}

static ht_named_trial names_of(row *self) {
    return (ht_named_trial){self->participant, &self->trial, (char **)self->labels->pdata,
                            self->labels->len};
}

static bool add_video(const drafting *job, const char *name, ht_error *error) {
    if (!g_utf8_validate(name, -1, NULL) || strpbrk(name, "\\\r\n"))
        return ht_fail(error, "a table cannot name it, for it has a backslash or a line break, or "
                              "is not UTF-8; rename it");
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    const char *camera = g_intern_static_string("");
    g_autoptr(row) made = read_name(job, path, &camera, error);
    if (!made)
        return false;
    ht_named_trial names = names_of(made);
    g_autofree char *fields = ht_trial_fields_key(&names);
    row *own = g_hash_table_lookup(job->rows_by_fields, fields);
    if (!own) {
        g_ptr_array_add(job->rows, own = g_steal_pointer(&made));
        g_hash_table_insert(job->rows_by_fields, g_steal_pointer(&fields), own);
    }
    const char *other = g_hash_table_lookup(own->videos, camera);
    if (other)
        return ht_fail(error,
                       "is trial '%s' of participant '%s', as %s is; give the pattern a field for "
                       "what tells them apart, such as {session} or {camera}",
                       own->trial, own->participant, other);
    g_hash_table_insert(own->videos, (char *)camera, (char *)name);
    if (!g_ptr_array_find(job->cameras, camera, NULL))
        g_ptr_array_add(job->cameras, (char *)camera);
    return true;
}

static void name_trials_apart(const drafting *job) {
    g_autofree ht_named_trial *trials = g_new(ht_named_trial, job->rows->len);
    for (guint i = 0; i < job->rows->len; i++)
        trials[i] = names_of(row_at(job, i));
    ht_name_trials_apart(trials, job->rows->len, job->progress);
}

static void append_header(const drafting *job, GString *csv) {
    static const char *const per_view[] = {"camera", "video", "point_x", "point_y"};
    ht_csv_text(csv, "participant");
    ht_csv_text(csv, "trial");
    for (guint i = 0; i < job->label_names->len; i++)
        ht_csv_text(csv, job->label_names->pdata[i]);
    for (guint view = 0; view < job->cameras->len; view++)
        for (size_t i = !job->names_cameras; i < G_N_ELEMENTS(per_view); i++) {
            g_autofree char *name = ht_view_column_name(per_view[i], (int)view);
            ht_csv_text(csv, name);
        }
    ht_csv_end_row(csv);
}

static void append_row(const drafting *job, const row *self, GString *csv) {
    ht_csv_text(csv, self->participant);
    ht_csv_text(csv, self->trial);
    for (guint i = 0; i < self->labels->len; i++)
        ht_csv_text(csv, self->labels->pdata[i]);
    for (guint view = 0; view < job->cameras->len; view++) {
        const char *camera = job->cameras->pdata[view];
        const char *video = g_hash_table_lookup(self->videos, camera);
        if (!video)
            ht_progress_note(job->progress, "participant %s, trial %s has no video from camera %s",
                             self->participant, self->trial, camera);
        if (job->names_cameras)
            ht_csv_text(csv, camera);
        /* The reader trims cells. */
        g_autofree char *cell =
            g_strconcat(video && g_ascii_isspace(*video) ? "./" : "", video, NULL);
        ht_csv_text(csv, cell);
        ht_csv_text(csv, "");
        ht_csv_text(csv, "");
    }
    ht_csv_end_row(csv);
}

/* The one field that varies, or NULL: among several, only the user knows the question. */
static const char *only_label(const drafting *job) {
    const char *label = NULL;
    for (guint field = 0; field < job->label_names->len; field++) {
        bool varies = false;
        for (guint i = 1; i < job->rows->len; i++)
            varies |= !g_str_equal(row_at(job, i)->labels->pdata[field],
                                   row_at(job, 0)->labels->pdata[field]);
        if (varies && label)
            return NULL;
        label = varies ? job->label_names->pdata[field] : label;
    }
    return g_intern_string(label);
}

static GString *settings_text(const char *label) {
    GString *text = g_string_new(
        "# Options of 'handtrace run', which its --help lists. The command line wins over these.\n"
        "# Take away a line's # to use it.\n\n"
        "# The column of trials.csv that holds the conditions to tell apart.\n");
    g_string_append_printf(text, "%slabel = %s\n", label ? "" : "# ", label ? label : "condition");
    return g_string_append(
        text, "\n# The capture rate, if the files give only a rate of playback.\n# fps = 240\n"
              "\n# For lengths in metres, and to join several cameras; see 'handtrace calibrate'.\n"
              "# calibration = calibration.json\n");
}

static size_t count_participants(const drafting *job) {
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < job->rows->len; i++)
        g_hash_table_add(seen, row_at(job, i)->participant);
    return g_hash_table_size(seen);
}

static bool write_files(const drafting *job, ht_draft *draft, ht_error *error) {
    g_ptr_array_sort(job->cameras, ht_compare_cells);
    name_trials_apart(job);
    draft->trials = job->rows->len;
    draft->participants = count_participants(job);
    draft->views = job->cameras->len;
    draft->first_participant = g_intern_string(row_at(job, 0)->participant);
    draft->first_trial = g_intern_string(row_at(job, 0)->trial);
    draft->label = draft->kept_settings ? NULL : only_label(job);
    g_autoptr(GString) csv = g_string_new(NULL), settings = settings_text(draft->label);
    append_header(job, csv);
    for (guint i = 0; i < job->rows->len; i++)
        append_row(job, row_at(job, i), csv);
    g_autofree char *trials_path = g_build_filename(job->folder, "trials.csv", NULL);
    g_autofree char *settings_path = g_build_filename(job->folder, "study.ini", NULL);
    return ht_file_write(trials_path, csv, error) &&
           (draft->kept_settings || ht_file_write(settings_path, settings, error));
}

static bool check_unused(const char *folder, ht_draft *draft, ht_error *error) {
    g_autoptr(GPtrArray) names = ht_folder_names(folder, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        draft->kept_settings |= g_ascii_strcasecmp(name, "study.ini") == 0;
        if (ht_name_is_study_table(name))
            return ht_fail(error, "%s already holds a %s; move it away to have a new one drafted",
                           folder, name);
    }
    return names != NULL;
}

bool ht_draft_study(const char *folder, const char *pattern, const ht_progress *progress,
                    ht_draft *draft, ht_error *error) {
    *draft = (ht_draft){0};
    g_autoptr(ht_pattern) compiled = ht_pattern_new(pattern, error);
    g_autoptr(GPtrArray) labels = g_ptr_array_new(), cameras = g_ptr_array_new();
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func(row_free);
    g_autoptr(GHashTable) by_fields = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    drafting job = {folder, progress, compiled, labels, cameras, rows, by_fields, false};
    if (!compiled || !sort_fields(&job, error) || !check_unused(folder, draft, error))
        return false;
    g_autoptr(GPtrArray) videos = ht_videos_below(folder, progress, &draft->left_out);
    draft->videos = videos->len;
    for (guint i = 0; i < videos->len; i++)
        if (!add_video(&job, videos->pdata[i], error)) {
            ht_error_prefix(error, "%s", (const char *)videos->pdata[i]);
            ht_progress_note(progress, "%s", error->message);
            draft->left_out++;
        }
    if (videos->len == 0)
        return ht_fail(error, "%s: neither it nor its sub-folders hold a video", folder);
    if (rows->len == 0)
        return ht_fail(error, "%s: no video fits the pattern, so nothing is written", folder);
    return write_files(&job, draft, error);
}
