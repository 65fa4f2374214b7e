#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>

bool ht_folder_make(const char *path, ht_error *error) {
    if (g_mkdir_with_parents(path, 0777) == 0)
        return true;
    return ht_fail(error, "%s: cannot make this folder (%s); choose a place that you can write to",
                   path, g_strerror(errno));
}

bool ht_file_prepare(const char *path, ht_error *error) {
    /* A rename would put a plain file in the place of a device or pipe. */
    struct stat existing;
    if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return ht_fail(error, "%s: is a folder or a device; name a plain file to write", path);

    g_autofree char *folder = g_path_get_dirname(path);
    return ht_folder_make(folder, error);
}

bool ht_fail_writing(const char *path, const char *cause, ht_error *error) {
    return ht_fail(error, "%s: cannot be written (%s); check the free space and your permissions",
                   path, cause);
}

bool ht_file_write(const char *path, const GString *content, ht_error *error) {
    if (!ht_file_prepare(path, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, content->str, (gssize)content->len, &cause))
        return true;
    return ht_fail_writing(path, cause->message, error);
}

/* Closes the draft, and gives it the name `path` if it `is_written`, or else removes it. */
static bool settle_draft(FILE *file, const char *draft, bool is_written, const char *path,
                         ht_error *error) {
    bool is_closed = fclose(file) == 0;
    if (is_written && is_closed && g_rename(draft, path) == 0)
        return true;
    if (is_written)
        ht_fail_writing(path, g_strerror(errno), error);
    g_unlink(draft);
    return false;
}

bool ht_file_write_rows(const char *path, const ht_rows *rows, ht_error *error) {
    if (!ht_file_prepare(path, error))
        return false;
    g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
    int descriptor = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0666);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    if (!file)
        return ht_fail_writing(path, g_strerror(errno), error);
    /* As GLib does: an older file gives way only to content that is on the disk. */
    bool is_written = (ht_rows_print(rows, file) &&
                       (!g_file_test(path, G_FILE_TEST_EXISTS) || g_fsync(descriptor) == 0)) ||
                      ht_fail_writing(path, g_strerror(errno), error);
    return settle_draft(file, draft, is_written, path, error);
}

bool ht_file_write_parts(const char *path, bool (*next)(void *context, GString *part, ht_error *),
                         void *context, ht_error *error) {
    g_autofree char *draft = g_strconcat(path, HT_PARTIAL_ENDING, NULL);
    FILE *file = fopen(draft, "wbx");
    if (!file)
        return ht_fail_writing(path, g_strerror(errno), error);
    g_autoptr(GString) part = g_string_new(NULL);
    bool written;
    do {
        written = next(context, g_string_truncate(part, 0), error) &&
                  (fwrite(part->str, 1, part->len, file) == part->len ||
                   ht_fail_writing(path, g_strerror(errno), error));
    } while (written && part->len);
    return settle_draft(file, draft, written, path, error);
}

bool ht_file_is_same(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

bool ht_file_check_output(const char *output, const char *input, ht_error *error) {
    return !output || !input || !ht_file_is_same(output, input) ||
           ht_fail_usage(error, "%s is an input; give -o another name", output);
}
