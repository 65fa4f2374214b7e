/* Reading an earlier run.json. */
#include "pipeline/output/output.h"

#include <string.h>

/* As we write it, only the outermost members start a line with two spaces. */
static void leave_out_trials(char *text) {
    static const char opening[] = "\n  \"trials\": [\n";
    char *first = strstr(text, opening), *end = first ? strstr(first, "\n  ]") : NULL;
    if (end)
        memmove(first + strlen(opening) - 1, end, strlen(end) + 1);
}

static json_t *read_record(const char *folder, bool needs_trials, const char **command) {
    g_autofree char *path = g_build_filename(folder, HT_RECORD_NAME, NULL), *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return NULL;
    if (!needs_trials)
        leave_out_trials(text);
    g_autoptr(json_t) root = json_loads(text, 0, NULL);
    const char *program = NULL;
    bool is_ours = json_unpack(root, "{ss ss}", "program", &program, "command", command) == 0 &&
                   g_str_equal(program, "handtrace");
    return is_ours ? g_steal_pointer(&root) : NULL;
}

json_t *ht_output_read_record(const char *folder, const char **command) {
    return read_record(folder, true, command);
}

json_t *ht_output_read_summary(const char *folder, const char **command) {
    return read_record(folder, false, command);
}

json_t *ht_output_summary_of(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    const char *command = NULL;
    g_autoptr(json_t) record = ht_output_read_summary(folder, &command);
    const json_t *files = json_object_get(record, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        if (g_strcmp0(json_string_value(json_array_get(files, i)), name) == 0)
            return g_steal_pointer(&record);
    return NULL;
}

bool ht_output_is_simulated(const char *path) {
    g_autofree char *samples = g_build_filename(path, HT_SAMPLES_NAME, NULL);
    g_autoptr(json_t) record =
        ht_output_summary_of(g_file_test(path, G_FILE_TEST_IS_DIR) ? samples : path);
    return json_is_true(json_object_get(record, "simulated"));
}
