#include "datasets/study.h"

#include "core/file.h"
#include "datasets/study_edits.h"
#include "datasets/videos.h"

#include <string.h>

/* The first `columns` of participant, trial and video. */
static ht_table *new_table(const char *path, int columns) {
    static const char *const names[] = {"participant", "trial", "video"};
    ht_error cannot_fail;
    return ht_table_new(ht_header_new(path, names, columns, &cannot_fail));
}

static ht_table *list_recordings(const ht_study *study) {
    ht_table *table = new_table(study->files->samples, 2);
    for (guint i = 0; i < study->samples->recordings->len; i++) {
        const ht_recording *recording = study->samples->recordings->pdata[i];
        ht_table_add_row(table, (const char *[]){recording->participant, recording->trial},
                         recording->line);
    }
    return table;
}

/* Each video is a trial, named as its folder, or as its file without the ending unless that name
 * is taken. */
static ht_table *list_videos(const ht_study_files *files) {
    ht_table *table = new_table(files->folder, 3);
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < files->video_names->len; i++) {
        g_autofree char *name = g_utf8_make_valid(files->video_names->pdata[i], -1);
        g_autofree char *stem = g_strdup(name);
        if (ht_name_is_video(name))
            *strrchr(stem, '.') = '\0';
        const char *trial = g_hash_table_add(taken, g_strdup(stem)) ? stem : name;
        ht_table_add_row(table, (const char *[]){"", trial, name}, i + 1);
    }
    return table;
}

/* The 1.0 that pandas makes of 1, in a column with an empty cell, counts as 1. */
static int length_without_zero_fraction(const char *name) {
    size_t digits = strspn(name, "0123456789");
    const char *mark = name + digits;
    bool is_whole =
        digits > 0 && (*mark == '.' || *mark == ',') && !mark[1 + strspn(mark + 1, "0")];
    return (int)(is_whole ? digits : strlen(name));
}

static char *loose_identity(const char *participant, const char *trial) {
    return g_strdup_printf("%.*s\r%.*s", length_without_zero_fraction(participant), participant,
                           length_without_zero_fraction(trial), trial);
}

/* Names that are spelt alike go first, and no recording serves two trials. Fills `listed`. */
static void match_recordings(const ht_study *study, GHashTable *listed) {
    for (size_t i = 0; i < study->table->rows; i++) {
        study->recordings[i] =
            ht_samples_find(study->samples, study->trials[i].participant, study->trials[i].trial);
        g_hash_table_add(listed, (void *)study->recordings[i]);
    }
    g_autoptr(GHashTable) spare = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < study->samples->recordings->len; i++) {
        ht_recording *recording = study->samples->recordings->pdata[i];
        if (!g_hash_table_contains(listed, recording))
            g_hash_table_insert(spare, loose_identity(recording->participant, recording->trial),
                                recording);
    }
    for (size_t i = 0; i < study->table->rows; i++) {
        if (study->recordings[i])
            continue;
        g_autofree char *key = loose_identity(study->trials[i].participant, study->trials[i].trial);
        study->recordings[i] = g_hash_table_lookup(spare, key);
        g_hash_table_remove(spare, key);
        g_hash_table_add(listed, (void *)study->recordings[i]);
    }
}

/* Rows taken out of trials.csv are a way to choose trials, so their samples are no error. */
static void note_unlisted(const ht_study *study, GHashTable *listed, const ht_progress *progress) {
    size_t count = 0;
    const ht_recording *first = NULL;
    for (guint i = 0; i < study->samples->recordings->len; i++)
        if (!g_hash_table_contains(listed, study->samples->recordings->pdata[i]) && count++ == 0)
            first = study->samples->recordings->pdata[i];
    if (first)
        ht_progress_note(progress,
                         "%s: trials that %s does not list are ignored: %zu, the first at %s %zu "
                         "(participant '%s', trial '%s')",
                         study->files->samples, study->files->trials, count,
                         study->samples->line_word, first->line, first->participant, first->trial);
}

static bool link_source(const ht_study *study, const ht_progress *progress, ht_error *error) {
    const ht_study_files *files = study->files;
    bool names_videos = ht_header_find(study->table->header, "video") != HT_NO_COLUMN;
    if (!study->samples)
        return names_videos ||
               ht_fail(error, "%s: add a column 'video', or put a samples.csv beside it",
                       files->trials);
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    match_recordings(study, listed);
    if (!files->trials)
        return true;
    if (!study->samples->has_participant || !study->samples->has_trial)
        return ht_fail(error, "%s: add the columns 'participant' and 'trial', as in %s",
                       files->samples, files->trials);
    if (names_videos && !files->is_run_output)
        ht_progress_note(progress, "the positions come from %s; move it away to track the videos",
                         files->samples);
    note_unlisted(study, listed, progress);
    return true;
}

/* All but the samples. */
static ht_study *open_study(const char *path, const ht_progress *progress, ht_problems *problems,
                            ht_error *error) {
    g_autoptr(ht_study) study = g_new0(ht_study, 1);
    const ht_study_files *files = study->files = ht_study_files_find(path, error);
    if (!files)
        return NULL;
    if (files->unread_workbook)
        ht_progress_note(progress,
                         "%s is not read, since a text table of that name stands beside it; remove "
                         "that one to use the workbook",
                         files->unread_workbook);
    if (files->trials && !(study->table = ht_trials_read(files->trials, progress, problems, error)))
        return NULL;
    return g_steal_pointer(&study);
}

/* Takes over the study, whose samples have been read unless that failed. */
static ht_study *complete_study(ht_study *opened, const ht_progress *progress,
                                ht_problems *problems, ht_error *error) {
    g_autoptr(ht_study) study = opened;
    if (!study || (study->files->samples && !study->samples))
        return NULL;
    const ht_study_files *files = study->files;
    if (!study->table)
        study->table = study->samples ? list_recordings(study) : list_videos(files);
    study->table->problems = problems;
    study->trials = g_new0(ht_trial, study->table->rows);
    study->recordings = g_new0(const ht_recording *, study->table->rows);
    if (!ht_trials_parse(study->table, files->folder, !study->samples, study->trials, error) ||
        !link_source(study, progress, error) || !ht_study_read_edits(study, error))
        return NULL;
    return g_steal_pointer(&study);
}

ht_study *ht_study_read(const char *path, const char *joint, const ht_progress *progress,
                        ht_error *error) {
    return ht_study_read_past(path, joint, progress, NULL, error);
}

ht_study *ht_study_read_past(const char *path, const char *joint, const ht_progress *progress,
                             ht_problems *problems, ht_error *error) {
    ht_study *study = open_study(path, progress, problems, error);
    if (study && study->files->samples)
        study->samples = ht_samples_read(study->files->samples, joint, error);
    return complete_study(study, progress, problems, error);
}

ht_study *ht_study_read_joints(const char *path, const ht_skeleton *wanted,
                               const ht_progress *progress, ht_error *error) {
    ht_study *study = open_study(path, progress, NULL, error);
    if (study && study->files->samples)
        study->samples = ht_samples_read_joints(study->files->samples, wanted, error);
    return complete_study(study, progress, NULL, error);
}

bool ht_study_read_views(ht_study *study, int most, ht_error *error) {
    const ht_table *table = study->table;
    for (int view = 1; view < most; view++)
        if (ht_view_column(table->header, "video", view) != HT_NO_COLUMN)
            study->further_views = view;
    study->further = g_new0(ht_trial, (size_t)study->further_views * table->rows);
    for (int view = 1; view <= study->further_views; view++)
        if (!ht_trials_parse_view(table, study->files->folder, view,
                                  study->further + (size_t)(view - 1) * table->rows, error))
            return false;
    ht_study_share_edits(study);
    return true;
}

void ht_study_free(ht_study *study) {
    if (!study)
        return;
    for (size_t i = 0; study->trials && i < study->table->rows; i++)
        ht_trial_clear(&study->trials[i]);
    for (size_t i = 0; study->further && i < (size_t)study->further_views * study->table->rows; i++)
        ht_trial_clear(&study->further[i]);
    g_free(study->further);
    g_free(study->trials);
    g_free(study->recordings);
    ht_table_free(study->table);
    ht_samples_free(study->samples);
    ht_corrections_free(study->corrections);
    ht_study_files_free(study->files);
    g_free(study);
}

static bool leads_to(const char *own_path, const char *path) {
    return own_path && ht_file_is_same(own_path, path);
}

/* By the table's cells, since the further views may not have been read. */
static bool names_file(const ht_study *study, int column, const char *path) {
    if (!ht_header_names_files(study->table->header, column))
        return false;
    for (size_t row = 0; row < study->table->rows; row++) {
        g_autofree char *named =
            ht_cell_path(study->files->folder, ht_table_cell(study->table, row, column));
        if (leads_to(named, path))
            return true;
    }
    return false;
}

static bool holds(const ht_study *study, const char *path) {
    const char *tables[] = {study->files->trials, study->files->samples, study->files->settings,
                            study->files->unread_workbook, study->files->corrections};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        if (leads_to(tables[i], path))
            return true;
    for (int column = 0; column < study->table->header->count; column++)
        if (names_file(study, column, path))
            return true;
    return false;
}

bool ht_study_check_output(const ht_study *study, const char *output, ht_error *error) {
    return !output || !holds(study, output) ||
           ht_fail_usage(error, "%s is part of the study; give -o another name", output);
}
