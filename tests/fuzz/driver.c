/* Hands each input to the target as a file. After a crash, that file is still there. */
#include "tests/fuzz/fuzz.h"
#include "tests/support/check.h"

#include <unistd.h>

char *fuzz_link(const char *path, const char *name) {
    g_autofree char *folder = g_path_get_dirname(path);
    char *second_path = g_build_filename(folder, name, NULL);
    g_assert_no_errno(link(path, second_path));
    return second_path;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count) {
    void *folder = NULL;
    g_assert_no_errno(scratch_folder_setup(&folder));
    g_autofree char *path = g_build_filename(folder, "input", NULL);
    g_assert_true(g_file_set_contents_full(path, (const char *)bytes, (gssize)count,
                                           G_FILE_SET_CONTENTS_NONE, 0600, NULL));
    fuzz_file(path);
    return scratch_folder_teardown(&folder);
}
