#include "pipeline/run/whereabouts.h"

#include <stdlib.h>

static const char KEY[] = "started_in";

/* NULL unless both folders exist. */
static char *path_between(const char *from, const char *to) {
    g_autofree char *real_from = realpath(from, NULL), *real_to = realpath(to, NULL);
    if (!real_from || !real_to)
        return NULL;
    g_auto(GStrv) up = g_strsplit(real_from + 1, "/", -1), down = g_strsplit(real_to + 1, "/", -1);
    size_t shared = 0;
    while (up[shared] && g_strcmp0(up[shared], down[shared]) == 0)
        shared++;
    GString *path = g_string_new(NULL);
    for (size_t i = shared; up[i]; i++)
        g_string_append(path, "../");
    for (size_t i = shared; down[i]; i++)
        g_string_append_printf(path, "%s/", down[i]);
    return g_string_free(path, FALSE);
}

void ht_whereabouts_record(json_t *record, const char *out_folder, const ht_results *results) {
    const char *paths[] = {results->input, results->settings.calibration,
                           results->settings.clip.video.timestamps};
    bool is_needed = false;
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++)
        is_needed |= paths[i] && !g_path_is_absolute(paths[i]);
    g_autofree char *start = is_needed && results->study ? path_between(out_folder, ".") : NULL;
    if (start)
        json_object_set_new(record, KEY, ht_text_record(start));
}

char *ht_whereabouts_find(const char *out_folder, const json_t *record, const char *path) {
    const char *start = json_string_value(json_object_get(record, KEY));
    if (g_path_is_absolute(path))
        return g_strdup(path);
    /* Runs of 0.2.0 do not say; most were started beside their output. */
    g_autofree char *folder = g_build_filename(out_folder, start ? start : "..", NULL);
    g_autofree char *plain = realpath(folder, NULL);
    char *found = g_build_filename(plain ? plain : folder, path, NULL);
    if (start || g_file_test(found, G_FILE_TEST_EXISTS))
        return found;
    g_free(found);
    return g_strdup(path);
}
