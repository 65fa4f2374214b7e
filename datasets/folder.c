#include "datasets/folder.h"

#include "datasets/videos.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

/* In the order in which they are taken. Text is commonly saved from a workbook that stays beside
 * it. A workbook that cannot be read is listed so that it is refused, and not overlooked. */
typedef enum {
    TEXT_TABLE,
    WORKBOOK,
    OTHER_WORKBOOK,
    NO_TABLE,
} table_form;

static table_form form_of(const char *name, const char *stem) {
    static const char *const endings[NO_TABLE][5] = {
        {".csv", ".csv.gz", ".tsv", ".tsv.gz"}, {".xlsx", ".xlsm"}, {".xls", ".xlsb", ".ods"}};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    for (table_form form = TEXT_TABLE; form < NO_TABLE && g_str_has_prefix(lower, stem); form++)
        if (g_strv_contains(endings[form], lower + strlen(stem)))
            return form;
    return NO_TABLE;
}

bool ht_name_is_study_table(const char *name) {
    return form_of(name, "trials") != NO_TABLE || form_of(name, "samples") != NO_TABLE;
}

static void take_lone_video(ht_study_files *files, const char *path) {
    g_free(files->folder);
    files->folder = g_path_get_dirname(path);
    g_ptr_array_add(files->video_names, g_path_get_basename(path));
}

static bool list_videos(ht_study_files *files, const GPtrArray *names, ht_error *error) {
    ht_videos_choose(files->folder, names, files->video_names);
    if (files->video_names->len == 0 && ht_folder_holds_frames(files->folder)) {
        g_autofree char *with_its_name = g_canonicalize_filename(files->folder, NULL);
        take_lone_video(files, with_its_name);
    }
    return files->video_names->len > 0 ||
           ht_fail(error,
                   "%s: holds no trials.csv, samples.csv or videos; name a study's folder, or make "
                   "one: of clips in sub-folders with 'handtrace init', of other tools' tracks "
                   "with 'handtrace import'",
                   files->folder);
}

static bool take_file(const ht_study_files *files, const char *name, char **slot, ht_error *error) {
    if (*slot)
        return ht_fail(error, "%s: %s stands beside it; keep only one of the two", *slot, name);
    *slot = g_build_filename(files->folder, name, NULL);
    return true;
}

static bool find_table(ht_study_files *files, const GPtrArray *names, const char *stem, char **slot,
                       ht_error *error) {
    table_form best = NO_TABLE;
    for (guint i = 0; i < names->len; i++) {
        table_form form = form_of(names->pdata[i], stem);
        best = MIN(best, form);
    }
    for (guint i = 0; best != NO_TABLE && i < names->len; i++) {
        table_form form = form_of(names->pdata[i], stem);
        if (form == best && !take_file(files, names->pdata[i], slot, error))
            return false;
        if (form == WORKBOOK && best == TEXT_TABLE && !files->unread_workbook)
            files->unread_workbook = g_build_filename(files->folder, names->pdata[i], NULL);
    }
    return true;
}

static bool find_trials_of_run(ht_study_files *files, const GPtrArray *names, ht_error *error) {
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if ((g_str_equal(name, HT_TRACKED_NAME) || g_str_equal(name, HT_FOUND_NAME)) &&
            !take_file(files, name, &files->trials, error))
            return false;
    }
    files->is_run_output = files->trials != NULL;
    return true;
}

/* Windows hides a file's ending, so an editor's own is added to the one that was typed. */
static bool check_ending(const char *folder, const char *name, ht_error *error) {
    static const char *const added[] = {".txt", ".rtf", ".csv", ".ini", NULL};
    g_autofree char *lower = g_ascii_strdown(name, -1);
    char *ending = strrchr(lower, '.');
    if (!ending || !g_strv_contains(added, ending))
        return true;
    *ending = '\0';
    if (!ht_name_is_study_table(lower) && form_of(lower, "corrections") == NO_TABLE &&
        !g_str_equal(lower, "study.ini"))
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return ht_fail(error,
                   "%s: is not read, since its name has a second ending, which Windows and macOS "
                   "may hide; save it as plain text called %s, or move it away",
                   path, lower);
}

static bool list_folder(ht_study_files *files, ht_error *error) {
    g_autoptr(GPtrArray) names = ht_folder_names(files->folder, error);
    if (!names)
        return false;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (!check_ending(files->folder, name, error) ||
            (g_ascii_strcasecmp(name, "study.ini") == 0 &&
             !take_file(files, name, &files->settings, error)))
            return false;
    }
    if ((!files->trials && !find_table(files, names, "trials", &files->trials, error)) ||
        !find_table(files, names, "samples", &files->samples, error) ||
        !find_table(files, names, "corrections", &files->corrections, error))
        return false;
    if (files->samples && !files->trials)
        return find_trials_of_run(files, names, error);
    return files->trials || list_videos(files, names, error);
}

ht_study_files *ht_study_files_find(const char *path, ht_error *error) {
    struct stat status;
    if (stat(path, &status) != 0) {
        ht_error_set(error, HT_ERROR_INPUT, "%s: cannot be opened (%s); check the name", path,
                     g_strerror(errno));
        return NULL;
    }
    g_autoptr(ht_study_files) files = g_new0(ht_study_files, 1);
    files->path = g_strdup(path);
    files->video_names = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *name = g_path_get_basename(path);
    if (S_ISDIR(status.st_mode)) {
        files->folder = g_strdup(path);
    } else if (form_of(name, "trials") != NO_TABLE) {
        files->folder = g_path_get_dirname(path);
        files->trials = g_build_filename(files->folder, name, NULL);
    } else if (!ht_name_is_video(name)) {
        files->samples = g_strdup(path);
    } else {
        take_lone_video(files, path);
        return g_steal_pointer(&files);
    }
    return !files->folder || list_folder(files, error) ? g_steal_pointer(&files) : NULL;
}

void ht_study_files_free(ht_study_files *files) {
    if (!files)
        return;
    g_free(files->path);
    g_free(files->folder);
    g_free(files->trials);
    g_free(files->samples);
    g_free(files->settings);
    g_free(files->corrections);
    g_free(files->unread_workbook);
    g_ptr_array_unref(files->video_names);
    g_free(files);
}
