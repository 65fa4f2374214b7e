/* Whatever import accepts must be a study that can be read, with times that never fall. */
#include "datasets/import/import.h"
#include "datasets/reader.h"
#include "datasets/study.h"
#include "fuzz.h"

#include <string.h>
#include <sys/stat.h>

static void check_study(const char *folder) {
    ht_error error;
    g_autofree char *samples = g_build_filename(folder, "samples.csv", NULL);
    g_autoptr(ht_reader) reader = ht_reader_open(samples, (const char *[]){"trial", NULL}, &error);
    if (!reader)
        g_error("%s", error.message);
    const char *column = reader->header->names[4];
    g_autofree char *joint = g_strndup(column, strlen(column) - strlen("_x"));
    g_autoptr(ht_study) study = ht_study_read(folder, joint, NULL, &error);
    if (!study)
        g_error("%s", error.message);
    g_assert_true(study->table->rows == 1 && study->recordings[0]);
    g_assert_null(study->recordings[0]->problem);
}

/* The input's length picks the options. */
void fuzz_file(const char *path) {
    struct stat status = {0};
    stat(path, &status);
    ht_import_settings settings = ht_import_defaults();
    settings.time_unit = status.st_size % 5 ? "s" : "frames";
    settings.keeps_times = status.st_size % 3 == 1;
    g_autofree char *folder = g_path_get_dirname(path);
    const char *paths[] = {path, NULL};
    ht_error error;
    if (ht_import(paths, folder, &settings, NULL, &error))
        check_study(folder);
    settings.keeps_times = false;
    settings.frames_per_second = 240;
    if (ht_import(paths, folder, &settings, NULL, &error))
        check_study(folder);
}
