#include "tests/support/check.h"

#include <ftw.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

void check_close(double actual, double expected, double tolerance, const char *expression,
                 const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.12g, not %.12g within %g\n", expression, actual, expected, tolerance);
    _fail(file, line);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("'%s' is not in '%s'\n", part, text ? text : "(null)");
    _fail(file, line);
}

int scratch_folder_setup(void **state) {
    *state = g_dir_make_tmp("handtrace-XXXXXX", NULL);
    return *state ? 0 : -1;
}

static int remove_entry(const char *path, G_GNUC_UNUSED const struct stat *status,
                        G_GNUC_UNUSED int type, G_GNUC_UNUSED struct FTW *walk) {
    return remove(path);
}

int scratch_folder_teardown(void **state) {
    g_autofree char *folder = *state;
    return nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}
