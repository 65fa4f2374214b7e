#include "simulate/output.h"

#include "core/file.h"
#include "core/lock.h"
#include "core/parallel.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

static const char marker_name[] = "study.ini";
/* The drafts are clips that an interrupted run left. */
static const char own_names[] =
    "^(\\.draft-[0-9A-Za-z]{6}|study\\.ini|(trials|planted|samples|truth|points|corners)\\.csv|"
    "calibration\\.json|participants\\.csv|menu-[0-9]+\\.txt|"
    "(samples|truth)\\.csv\\" HT_PARTIAL_ENDING "|"
    "p[0-9]{2,}_t[0-9]{2,}(_side|_top)?\\.(mp4|truth\\.csv))$";

bool ht_sim_output_write(const char *folder, const char *name, GString *content, ht_error *error) {
    g_autoptr(GString) owned = content;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return ht_file_write(path, owned, error);
}

enum {
    MOST_AT_ONCE = 64,
    FEWEST_AT_ONCE = 16,
    LONG_TRIAL_BYTES = 1 << 18
};

typedef struct {
    const ht_sim_job *job;
    ht_sim_trial_rows *append;
    const void *context;
    size_t count, done, at_once;
    GString *rows[MOST_AT_ONCE];
} streaming;

static void make_rows(void *context, size_t index, G_GNUC_UNUSED int worker) {
    streaming *state = context;
    state->rows[index] = g_string_new(NULL);
    state->append(state->context, state->done + index, state->rows[index]);
}

static bool next_part(void *context, GString *csv, G_GNUC_UNUSED ht_error *error) {
    streaming *state = context;
    size_t count = MIN(state->count - state->done, state->at_once);
    ht_parallel_for(count, state->job->work->threads, make_rows, state);
    for (size_t i = 0; i < count; i++) {
        g_autoptr(GString) rows = state->rows[i];
        g_string_append_len(csv, rows->str, (gssize)rows->len);
    }
    state->done += count;
    state->at_once = csv->len > count * LONG_TRIAL_BYTES ? FEWEST_AT_ONCE : MOST_AT_ONCE;
    if (count)
        ht_progress_step(state->job->progress, "simulating", state->done, state->count);
    return true;
}

bool ht_sim_output_stream(const ht_sim_job *job, const char *name, size_t count,
                          ht_sim_trial_rows *append, const void *context, ht_error *error) {
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    streaming state = {job, append, context, .count = count, .at_once = FEWEST_AT_ONCE};
    return ht_file_write_parts(path, next_part, &state, error);
}

static bool is_marked(const char *folder) {
    g_autofree char *path = g_build_filename(folder, marker_name, NULL);
    g_autoptr(GKeyFile) file = g_key_file_new();
    return g_key_file_load_from_file(file, path, G_KEY_FILE_NONE, NULL) &&
           g_key_file_get_boolean(file, "handtrace", "simulated", NULL);
}

/* The command's options stand in a comment, so that other commands do not take them for their own.
 */
static GString *marker_text(const char *command, const char *options) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "# %s\n[handtrace]\nsimulated = true\n%s", command, options);
    return text;
}

static bool list_stale_files(const char *folder, GPtrArray *paths, ht_error *error) {
    g_autoptr(GError) cause = NULL;
    g_autoptr(GDir) listing = g_dir_open(folder, 0, &cause);
    if (!listing)
        return ht_fail(error, "%s; give -o a folder that you can read", cause->message);
    bool marked = is_marked(folder);
    for (const char *name; (name = g_dir_read_name(listing));) {
        if (g_str_equal(name, HT_PRIVATE_FOLDER))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (!marked || !g_regex_match_simple(own_names, name, G_REGEX_RAW, 0) ||
            g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
            return ht_fail(error,
                           "%s: holds %s, which is not part of a simulated study; give -o a new or "
                           "empty folder",
                           folder, name);
        /* The marker stays throughout, so that an interrupted run can be run again. */
        if (strcmp(name, marker_name) != 0)
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
    return true;
}

bool ht_sim_output_claim(const char *folder, const char *command, const char *options,
                         ht_error *error) {
    g_autoptr(GPtrArray) stale = g_ptr_array_new_with_free_func(g_free);
    if (!ht_folder_make(folder, error) || !list_stale_files(folder, stale, error))
        return false;
    for (guint i = 0; i < stale->len; i++)
        if (g_unlink(stale->pdata[i]) != 0)
            return ht_fail(error, "%s: cannot be removed (%s); give -o a new folder",
                           (const char *)stale->pdata[i], g_strerror(errno));
    return ht_sim_output_write(folder, marker_name, marker_text(command, options), error);
}
