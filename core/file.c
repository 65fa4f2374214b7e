#include "core/file.h"

#include <errno.h>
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

bool ht_file_write(const char *path, const GString *content, ht_error *error) {
    if (!ht_file_prepare(path, error))
        return false;
    g_autoptr(GError) cause = NULL;
    if (g_file_set_contents(path, content->str, (gssize)content->len, &cause))
        return true;
    return ht_fail(error, "%s: cannot be written (%s); check the free space and your permissions",
                   path, cause->message);
}

bool ht_file_is_same(const char *first, const char *second) {
    struct stat a, b;
    return stat(first, &a) == 0 && stat(second, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}
