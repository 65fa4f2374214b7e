/* A hidden file beside the tables has a line for each: its name, size and CRC-32. */
#include "datasets/import/output.h"

#include "core/file.h"
#include "core/lock.h"
#include "datasets/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#define RECORD_NAME ".handtrace-import"
#define RECORD_TITLE "The tables that handtrace import wrote, and may replace:\n"

typedef struct {
    size_t bytes;
    uLong checksum;
} fingerprint;

struct ht_import_output {
    ht_lock *lock;
    char *folder, *draft_path;
    int draft, failure; /* a descriptor, and the first errno */
    fingerprint written, kept;
};

static void extend(fingerprint *print, const void *bytes, size_t count) {
    print->bytes += count;
    print->checksum = crc32_z(print->checksum, bytes, count);
}

static char *record_line(const char *name, fingerprint print) {
    return g_strdup_printf("\n%s %zu %lx\n", name, print.bytes, print.checksum);
}

/* Empty if there is none. */
static char *read_record(const char *folder) {
    g_autofree char *path = g_build_filename(folder, RECORD_NAME, NULL);
    char *text = NULL;
    return g_file_get_contents(path, &text, NULL, NULL) ? text : g_strdup("");
}

static bool is_recorded(const char *record, const char *path, const char *name) {
    GStatBuf status;
    if (!*record || g_lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return false;
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    fingerprint print = {0};
    char block[1 << 16];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        extend(&print, block, count);
    fclose(file);
    g_autofree char *line = record_line(name, print);
    return strstr(record, line);
}

bool ht_import_output_check(const char *folder, const char *const *inputs, ht_error *error) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    g_autofree char *record = read_record(folder);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        /* A table in another form would stand beside ours, and leave the study ambiguous. */
        bool is_table = ht_name_is_study_table(name);
        if (!is_table && !g_str_equal(name, RECORD_NAME))
            continue;
        g_autofree char *path = g_build_filename(folder, name, NULL);
        for (const char *const *input = inputs; *input; input++)
            if (ht_file_is_same(*input, path))
                return ht_fail_usage(error, "%s is an input; give -o another folder", path);
        if (is_table ? !is_recorded(record, path, name) : !g_str_has_prefix(record, RECORD_TITLE))
            return ht_fail(error,
                           "%s: was not written by import, or has been changed since; move it "
                           "away, or give -o another folder",
                           path);
    }
    return true;
}

static bool fail_to_write(const ht_import_output *output, ht_error *error) {
    return ht_fail(error,
                   "%s: samples.csv cannot be written (%s); check the free space and your "
                   "permissions",
                   output->folder, g_strerror(output->failure));
}

ht_import_output *ht_import_output_open(const char *folder, ht_error *error) {
    ht_lock *lock = ht_lock_take(folder, HT_LOCK_ALONE, error);
    if (!lock)
        return NULL;
    g_autoptr(ht_import_output) output = g_new0(ht_import_output, 1);
    output->lock = lock;
    output->folder = g_strdup(folder);
    output->draft_path = g_build_filename(folder, HT_PRIVATE_FOLDER, "imported", NULL);
    output->draft =
        open(output->draft_path, O_WRONLY | O_CREAT | O_TRUNC | O_APPEND | O_CLOEXEC, 0666);
    if (output->draft >= 0)
        return g_steal_pointer(&output);
    output->failure = errno;
    g_clear_pointer(&output->draft_path, g_free);
    fail_to_write(output, error);
    return NULL;
}

void ht_import_output_free(ht_import_output *output) {
    if (!output)
        return;
    if (output->draft >= 0)
        close(output->draft);
    if (output->draft_path)
        g_unlink(output->draft_path);
    g_free(output->draft_path);
    ht_lock_free(output->lock);
    g_free(output->folder);
    g_free(output);
}

void ht_import_output_add(ht_import_output *output, GString *text) {
    extend(&output->written, text->str, text->len);
    for (size_t done = 0; done < text->len && !output->failure;) {
        ssize_t count = write(output->draft, text->str + done, text->len - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno != EINTR)
            output->failure = errno;
    }
    g_string_truncate(text, 0);
}

void ht_import_output_settle(ht_import_output *output, bool keeps) {
    if (keeps)
        output->kept = output->written;
    else if (ftruncate(output->draft, (off_t)output->kept.bytes) != 0)
        output->failure = errno;
    output->written = output->kept;
}

static bool write_in(const ht_import_output *output, const char *name, const GString *content,
                     ht_error *error) {
    g_autofree char *path = g_build_filename(output->folder, name, NULL);
    return ht_file_write(path, content, error);
}

bool ht_import_output_finish(ht_import_output *output, const GString *trials, ht_error *error) {
    /* A network disk may tell only now that it is full. */
    if (close(output->draft) != 0)
        output->failure = errno;
    output->draft = -1;
    if (output->failure)
        return fail_to_write(output, error);
    fingerprint of_trials = {0};
    extend(&of_trials, trials->str, trials->len);
    g_autofree char *samples_line = record_line("samples.csv", output->kept);
    g_autofree char *trials_line = record_line("trials.csv", of_trials);
    g_autoptr(GString) record = g_string_new(RECORD_TITLE);
    g_string_append_printf(record, "%s%s", samples_line, trials_line);
    /* The old lines stay until both tables are new, so that a stopped import can be run again. */
    g_autofree char *old = read_record(output->folder);
    g_autoptr(GString) both = g_string_append(g_string_new(record->str), old);
    if (!write_in(output, RECORD_NAME, both, error))
        return false;
    g_autofree char *samples = g_build_filename(output->folder, "samples.csv", NULL);
    if (g_rename(output->draft_path, samples) != 0) {
        output->failure = errno;
        return fail_to_write(output, error);
    }
    g_clear_pointer(&output->draft_path, g_free);
    return write_in(output, "trials.csv", trials, error) &&
           (!*old || write_in(output, RECORD_NAME, record, error));
}
