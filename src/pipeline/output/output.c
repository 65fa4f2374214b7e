/* All that takes room on the disk is done before an earlier result is touched. Whenever the process
 * is killed, every file of ours in the folder is listed, in run.json or else in pending.json; and
 * run.json says "finished": false for as long as old and new files may be mixed. */
#include "pipeline/output/output.h"

#include "core/file.h"
#include "core/parallel.h"
#include "pipeline/output/receipt.h"
#include "pipeline/output/store.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

enum {
    RECORD_FORMAT = 1,
    FLUSHING_THREADS = 16, /* they only wait, and a disk takes their requests together */
};

static const char PENDING_NAME[] = "pending.json";

bool ht_output_write(const char *folder, const char *name, GString *content, ht_error *error) {
    g_autoptr(GString) owned = content;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return ht_file_write(path, owned, error);
}

bool ht_output_holds(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    GStatBuf status;
    return g_lstat(path, &status) == 0;
}

static int append_text(const char *text, size_t length, void *content) {
    g_string_append_len(content, text, (gssize)length);
    return 0;
}

/* Without a `record`, it is that of work under way. Takes over `files`. */
static bool draft_record(const ht_output *output, const char *name, json_t *files, json_t *record,
                         ht_error *error) {
    g_autoptr(json_t) root =
        json_pack("{ss ss si ss sb}", "program", "handtrace", "version", HT_VERSION, "format",
                  RECORD_FORMAT, "command", output->command, "finished", record != NULL);
    if (record)
        json_object_update(root, record);
    json_object_set_new(root, "files", files);
    GString *content = g_string_new(NULL);
    json_dump_callback(root, append_text, content, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
    return ht_output_write(output->draft, name, g_string_append_c(content, '\n'), error);
}

static bool fail_foreign(const char *folder, const char *name, ht_error *error) {
    return ht_fail(error,
                   "%s already holds a %s that is not on record as handtrace's result; move it "
                   "away, or give -o another folder",
                   folder, name);
}

/* Whatever a run.json says, nothing outside the folder is removed. */
static bool is_result_name(const char *name) {
    const char *slash = name ? strchr(name, '/') : NULL;
    if (!slash)
        return name != NULL;
    return (g_str_has_prefix(name, HT_TRACKS_FOLDER) ||
            g_str_has_prefix(name, HT_FIGURES_FOLDER)) &&
           !strchr(slash + 1, '/');
}

static void add_listed(const json_t *files, GHashTable *names) {
    for (size_t i = 0; i < json_array_size(files); i++)
        if (is_result_name(json_string_value(json_array_get(files, i))))
            g_hash_table_add(names, g_strdup(json_string_value(json_array_get(files, i))));
}

static bool list_earlier(const char *folder, const char *command, GHashTable *earlier,
                         ht_error *error) {
    if (!ht_output_holds(folder, HT_RECORD_NAME)) {
        g_autoptr(json_t) written = g_str_equal(command, "run") ? ht_receipt_files(folder) : NULL;
        add_listed(written, earlier);
        return true;
    }
    const char *earlier_command = NULL;
    g_autoptr(json_t) root = ht_output_read_summary(folder, &earlier_command);
    json_t *files = json_object_get(root, "files");
    if (!files)
        return fail_foreign(folder, HT_RECORD_NAME, error);
    bool is_redone = g_str_equal(earlier_command, command) ||
                     (g_str_equal(earlier_command, "classify") && g_str_equal(command, "run"));
    if (!is_redone)
        return ht_fail(error,
                       "%s holds the results of '%s', which '%s' would replace; give -o another "
                       "folder",
                       folder, earlier_command, command);
    add_listed(files, earlier);
    return true;
}

static void clear_draft(const ht_output *output) {
    g_autofree char *tracks = g_build_filename(output->draft, "tracks", NULL);
    g_autofree char *figures = g_build_filename(output->draft, "figures", NULL);
    ht_store_prune(tracks, NULL);
    ht_store_prune(figures, NULL);
    ht_store_prune(output->draft, NULL);
}

static void remove_empty_folders(const ht_output *output) {
    g_autofree char *tracks = g_build_filename(output->folder, HT_TRACKS_FOLDER, NULL);
    g_autofree char *figures = g_build_filename(output->folder, HT_FIGURES_FOLDER, NULL);
    rmdir(tracks);
    rmdir(figures);
}

/* Takes back the new files of a commit that did not get as far as run.json. */
static void undo_pending(const ht_output *output) {
    g_autofree char *path = g_build_filename(output->private_folder, PENDING_NAME, NULL);
    g_autoptr(json_t) pending = json_load_file(path, 0, NULL);
    const json_t *files = json_object_get(pending, "files");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        if (!is_result_name(name) || g_hash_table_contains(output->earlier, name))
            continue;
        g_autofree char *added = g_build_filename(output->folder, name, NULL);
        if (!ht_output_holds(output->draft, name))
            unlink(added);
    }
    if (unlink(path) == 0)
        remove_empty_folders(output);
}

bool ht_output_is_taken(const ht_output *output, const char *name) {
    return !g_hash_table_contains(output->earlier, name) && ht_output_holds(output->folder, name);
}

static bool check_names(const ht_output *output, const GPtrArray *names, ht_error *error) {
    for (guint i = 0; i < names->len; i++)
        if (ht_output_is_taken(output, names->pdata[i]))
            return fail_foreign(output->folder, names->pdata[i], error);
    return true;
}

static bool check_input(const ht_output *output, const char *input, ht_error *error) {
    g_autoptr(GList) names = g_hash_table_get_keys(output->earlier);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *path = g_build_filename(output->folder, name->data, NULL);
        if (ht_file_is_same(path, input))
            return ht_fail(error, "%s is the input, and would be replaced; give -o another folder",
                           path);
    }
    return true;
}

ht_output *ht_output_open(const char *folder, const char *command, const char *input,
                          const GPtrArray *names, ht_error *error) {
    g_autoptr(ht_output) output = g_new(ht_output, 1);
    *output = (ht_output){folder, command, g_build_filename(folder, HT_PRIVATE_FOLDER, NULL),
                          .earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                          .lock = ht_lock_take(folder, HT_LOCK_ALONE, error)};
    if (!output->lock || !list_earlier(folder, command, output->earlier, error))
        return NULL;
    output->draft = g_build_filename(output->private_folder, "draft", NULL);
    undo_pending(output);
    clear_draft(output);
    return check_names(output, names, error) && check_input(output, input, error) &&
                   ht_folder_make(output->draft, error)
               ? g_steal_pointer(&output)
               : NULL;
}

bool ht_output_check(const char *folder, const char *command, const char *input,
                     const GPtrArray *names, ht_error *error) {
    g_autoptr(GHashTable) earlier = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autofree char *path = g_build_filename(folder, HT_PRIVATE_FOLDER, PENDING_NAME, NULL);
    g_autoptr(json_t) pending = json_load_file(path, 0, NULL);
    add_listed(json_object_get(pending, "files"), earlier);
    ht_output output = {folder, command, .earlier = earlier};
    return list_earlier(folder, command, earlier, error) && check_names(&output, names, error) &&
           check_input(&output, input, error);
}

void ht_output_free(ht_output *output) {
    if (!output)
        return;
    if (output->draft) {
        undo_pending(output);
        clear_draft(output);
    }
    ht_lock_free(output->lock);
    g_hash_table_unref(output->earlier);
    g_free(output->private_folder);
    g_free(output->draft);
    g_free(output);
}

char *ht_output_reword(const ht_output *output, const char *message) {
    GString *text = g_string_new(message);
    g_autofree char *drafted = g_build_filename(output->draft, "/", NULL);
    g_autofree char *placed = g_build_filename(output->folder, "/", NULL);
    g_string_replace(text, drafted, placed, 0);
    return g_string_free(text, FALSE);
}

void ht_output_reword_error(const ht_output *output, ht_error *error) {
    g_autofree char *message = ht_output_reword(output, error->message);
    g_strlcpy(error->message, message, sizeof error->message);
}

typedef struct {
    const char *folder;
    const char *const *names;
    int cause; /* of a failure */
} flushing;

static void flush_one(void *context, size_t index, G_GNUC_UNUSED int worker) {
    flushing *job = context;
    g_autofree char *path = g_build_filename(job->folder, job->names[index], NULL);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return;
    if (fsync(file) != 0 && errno != EINVAL)
        g_atomic_int_set(&job->cause, errno);
    close(file);
}

static bool fail_placing(const char *path, int cause, ht_error *error) {
    return ht_fail_writing(path, g_strerror(cause), error);
}

/* Against a loss of power; and a network disk may tell only now that it is full. */
static bool flush(const char *folder, const void *names, size_t count, ht_error *error) {
    flushing job = {folder, names, 0};
    ht_parallel_for(count, FLUSHING_THREADS, flush_one, &job);
    return !job.cause || fail_placing(folder, job.cause, error);
}

static bool flush_folders(const ht_output *output, ht_error *error) {
    const char *const names[] = {".", HT_TRACKS_FOLDER, HT_FIGURES_FOLDER, HT_PRIVATE_FOLDER};
    return flush(output->folder, names, G_N_ELEMENTS(names), error);
}

static bool move(const char *from_folder, const char *name, const char *to_folder,
                 const char *new_name, ht_error *error) {
    g_autofree char *from = g_build_filename(from_folder, name, NULL);
    g_autofree char *to = g_build_filename(to_folder, new_name, NULL);
    return ht_file_prepare(to, error) && (rename(from, to) == 0 || fail_placing(to, errno, error));
}

static bool move_in(const ht_output *output, const GPtrArray *names, bool those_that_replace,
                    ht_error *error) {
    for (guint i = 0; i < names->len; i++)
        if (g_hash_table_contains(output->earlier, names->pdata[i]) == those_that_replace &&
            !move(output->draft, names->pdata[i], output->folder, names->pdata[i], error))
            return false;
    return true;
}

/* The earlier results that no new one replaces. The caller frees the array. */
static GPtrArray *list_outdated(const ht_output *output) {
    GPtrArray *outdated = g_ptr_array_new();
    g_autoptr(GList) names = g_hash_table_get_keys(output->earlier);
    for (const GList *name = names; name; name = name->next)
        if (!ht_output_holds(output->draft, name->data))
            g_ptr_array_add(outdated, name->data);
    return outdated;
}

static bool remove_outdated(const ht_output *output, const GPtrArray *names, ht_error *error) {
    for (guint i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(output->folder, names->pdata[i], NULL);
        if (unlink(path) != 0 && errno != ENOENT)
            return ht_fail(error,
                           "%s: cannot remove this earlier result (%s); give -o another folder",
                           path, g_strerror(errno));
    }
    remove_empty_folders(output);
    return true;
}

static json_t *append_names(json_t *list, const GPtrArray *names) {
    for (guint i = 0; i < names->len; i++)
        json_array_append_new(list, json_string(names->pdata[i]));
    return list;
}

bool ht_output_commit(ht_output *output, const GPtrArray *names, json_t *record, ht_error *error) {
    g_autoptr(GPtrArray) made = g_ptr_array_new(), outdated = list_outdated(output);
    for (guint i = 0; i < names->len; i++)
        if (ht_output_holds(output->draft, names->pdata[i]))
            g_ptr_array_add(made, names->pdata[i]);
    const char *const records[] = {HT_RECORD_NAME, PENDING_NAME};
    const char *draft = output->draft, *own = output->private_folder;
    bool is_ready =
        draft_record(output, HT_RECORD_NAME, append_names(json_array(), made), record, error) &&
        draft_record(output, PENDING_NAME, append_names(append_names(json_array(), made), outdated),
                     NULL, error) &&
        flush(draft, made->pdata, made->len, error) &&
        flush(draft, records, G_N_ELEMENTS(records), error) && check_names(output, made, error) &&
        move(draft, PENDING_NAME, own, PENDING_NAME, error) && flush_folders(output, error) &&
        move_in(output, made, false, error);
    return is_ready && move(own, PENDING_NAME, output->folder, HT_RECORD_NAME, error) &&
           flush_folders(output, error) && remove_outdated(output, outdated, error) &&
           move_in(output, made, true, error) && flush_folders(output, error) &&
           move(draft, HT_RECORD_NAME, output->folder, HT_RECORD_NAME, error);
}
