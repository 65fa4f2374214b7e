#include "pipeline/grasp/whole_hand.h"

#include "pipeline/output/output.h"
#include "trackers/joints.h"

static char *as_shell_word(const char *path) {
    return g_regex_match_simple("^[A-Za-z0-9_./-]+$", path, 0, 0) ? g_strdup(path)
                                                                  : g_shell_quote(path);
}

/* Where trials give a point, only that is followed unless the hand tracker is named. */
static char *run_command(const char *study, const char *out_folder, bool gives_points) {
    g_autofree char *from = as_shell_word(study), *to = as_shell_word(out_folder);
    return g_strdup_printf("handtrace run %s -o %s --joint all%s", from, to,
                           gives_points ? " --tracker hand" : "");
}

bool ht_whole_hand_refuse_videos(const ht_study *study, ht_error *error) {
    bool gives_points = false;
    for (size_t row = 0; row < study->table->rows; row++)
        gives_points |= study->trials[row].start_count > 0;
    g_autofree char *command = run_command(study->files->path, "tracked", gives_points);
    return ht_fail(error,
                   "%s has videos, and grasp models read the hand's joints; find them with the "
                   "command below, and name the folder 'tracked' here\n  %s",
                   study->files->path, command);
}

void ht_whole_hand_advise(const char *samples_path, const ht_progress *progress) {
    g_autofree char *folder = g_path_get_dirname(samples_path);
    const char *made_by = NULL;
    g_autoptr(json_t) record = ht_output_read_record(folder, &made_by);
    const char *input = json_string_value(json_object_get(record, "input"));
    json_t *trials = json_object_get(record, "trials");
    size_t partial = 0;
    bool gives_points = false;
    for (size_t i = 0; i < json_array_size(trials); i++) {
        json_t *trial = json_array_get(trials, i);
        const char *way = NULL;
        if (json_unpack(trial, "{s{ss}}", "start", "way", &way) != 0)
            continue;
        partial += json_object_size(json_object_get(trial, "lost_frames_by_point")) < HT_JOINTS;
        gives_points |= !g_str_equal(way, "hand_network");
    }
    if (!input || partial == 0)
        return;
    g_autofree char *command = run_command(input, folder, gives_points);
    ht_progress_note(progress,
                     "%s: %zu of the trials were tracked without the whole hand; for all its "
                     "joints, run this where the first run was made, with the same options\n  %s",
                     folder, partial, command);
}
