#include "review/subject.h"

#include "datasets/corrections.h"
#include "pipeline/analysis/origin.h"
#include "pipeline/clips/joints.h"
#include "pipeline/run/whereabouts.h"
#include "pipeline/tracking/starts.h"

static bool give_no_options(G_GNUC_UNUSED void *context, G_GNUC_UNUSED ht_settings *settings,
                            G_GNUC_UNUSED ht_error *error) {
    return true;
}

static bool follow_run(ht_subject *subject, const char *study_path, ht_error *error) {
    const char *input = ht_json_text(subject->record, "input");
    if (!*input)
        return ht_fail(error, "%s: its run has not finished; run it again, or review the study",
                       subject->out_folder);
    subject->study_path = study_path
                              ? g_strdup(study_path)
                              : ht_whereabouts_find(subject->out_folder, subject->record, input);
    if (!g_file_test(subject->study_path, G_FILE_TEST_EXISTS) && !study_path)
        return ht_fail(error, "%s: its study, %s, is not there any more; name it with --study",
                       subject->out_folder, subject->study_path);
    subject->settings = ht_settings_defaults();
    if (!ht_recorded_settings(subject->record, HT_STAGES_TO_FEATURES, &subject->settings, error)) {
        ht_error_prefix(error, "%s/" HT_RECORD_NAME, subject->out_folder);
        return false;
    }
    const char **paths[] = {&subject->settings.calibration,
                            &subject->settings.clip.video.timestamps};
    for (size_t i = 0; i < G_N_ELEMENTS(paths); i++) {
        g_autofree char *found =
            *paths[i] ? ht_whereabouts_find(subject->out_folder, subject->record, *paths[i]) : NULL;
        *paths[i] = g_intern_string(found);
    }
    return true;
}

static bool locate(ht_subject *subject, const char *path, const char *study_path, ht_error *error) {
    const char *command = NULL;
    subject->record = ht_output_read_record(path, &command);
    if (subject->record && g_str_equal(command, "run")) {
        subject->out_folder = g_strdup(path);
        return follow_run(subject, study_path, error);
    }
    if (study_path)
        return ht_fail_usage(error, "%s is not the folder of a run, so leave --study out", path);
    g_clear_pointer(&subject->record, json_decref);
    subject->study_path = g_strdup(path);
    return ht_settings_for_study(&subject->settings, path, HT_STAGES_TO_FEATURES, give_no_options,
                                 NULL, error);
}

static char *identity(const char *participant, const char *trial) {
    return g_strconcat(participant, "\r", trial, NULL);
}

static int compare_digests(const void *first, const void *second, void *digests) {
    return strcmp(((char **)digests)[*(const size_t *)first],
                  ((char **)digests)[*(const size_t *)second]);
}

/* By a hash of their names, so that a trial keeps its number from one sitting to the next. */
static void number_trials(ht_subject *subject) {
    size_t count = subject->study->table->rows;
    g_auto(GStrv) digests = g_new0(char *, count + 1);
    subject->rows = g_new(size_t, count);
    for (size_t row = 0; row < count; row++) {
        const ht_trial *trial = &subject->study->trials[row];
        g_autofree char *name = identity(trial->participant, trial->trial);
        digests[row] = g_compute_checksum_for_string(G_CHECKSUM_SHA256, name, -1);
        subject->rows[row] = row;
    }
    qsort_r(subject->rows, count, sizeof *subject->rows, compare_digests, digests);
}

ptrdiff_t ht_subject_find(const ht_subject *subject, const char *participant, const char *trial) {
    g_autofree char *name = identity(participant, trial);
    const ht_trial *found = g_hash_table_lookup(subject->by_name, name);
    return found ? found - subject->study->trials : -1;
}

/* Splitting makes up the participant or the trial of a recording that names none. */
static ptrdiff_t row_of_recorded(const ht_subject *subject, const json_t *trial) {
    const json_t *split = json_object_get(trial, "split");
    const char *name = split ? ht_json_text(split, "from") : ht_json_text(trial, "trial");
    const char *participant = ht_json_text(trial, "participant");
    /* A piece has a row of its own where the run's folder is reviewed as the study. */
    ptrdiff_t row = ht_subject_find(subject, participant, ht_json_text(trial, "trial"));
    row = row < 0 ? ht_subject_find(subject, participant, name) : row;
    for (int unnamed = 1; row < 0 && unnamed <= 3 && subject->settings.splitting.is_wanted;
         unnamed++)
        row = ht_subject_find(subject, unnamed & 1 ? "" : participant, unnamed & 2 ? "" : name);
    return row;
}

static bool match_record(ht_subject *subject, ht_error *error) {
    subject->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    subject->recorded = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref);
    for (size_t row = 0; row < subject->study->table->rows; row++) {
        ht_trial *trial = &subject->study->trials[row];
        g_ptr_array_add(subject->recorded, json_array());
        g_hash_table_insert(subject->by_name, identity(trial->participant, trial->trial), trial);
    }
    size_t index = 0, matched = 0;
    json_t *trial = NULL;
    json_array_foreach(json_object_get(subject->record, "trials"), index, trial) {
        ptrdiff_t row = row_of_recorded(subject, trial);
        matched += row >= 0 && json_array_append(subject->recorded->pdata[row], trial) == 0;
    }
    return !subject->record || matched > 0 ||
           ht_fail(error, "%s has none of the trials of %s; name that run's study with --study",
                   subject->study_path, subject->out_folder);
}

ht_study *ht_subject_read_study(const ht_subject *subject, ht_error *error) {
    return ht_study_read(subject->study_path, ht_joints_foremost(subject->settings.joint), NULL,
                         error);
}

ht_subject *ht_subject_open(const char *path, const char *study_path, int threads,
                            ht_error *error) {
    g_autoptr(ht_subject) subject = g_new0(ht_subject, 1);
    if (!locate(subject, path, study_path, error) ||
        !(subject->study = ht_subject_read_study(subject, error)) || !match_record(subject, error))
        return NULL;
    if (!subject->study->files->folder) {
        ht_error_set(error, HT_ERROR_INPUT,
                     "%s is a lone file, so there is no place for its " HT_CORRECTIONS_NAME
                     "; put it in a folder of its own (samples as samples.csv), and name that",
                     subject->study_path);
        return NULL;
    }
    /* Further views are shown before there is a calibration, since it is marked in them. */
    ht_error they_are_labels;
    if (!subject->study->samples)
        ht_study_read_views(subject->study, HT_MAX_CAMERAS, &they_are_labels);
    subject->corrections_path =
        g_build_filename(subject->study->files->folder, HT_CORRECTIONS_NAME, NULL);
    subject->settings.work.threads = threads;
    number_trials(subject);
    return g_steal_pointer(&subject);
}

void ht_subject_free(ht_subject *subject) {
    if (!subject)
        return;
    g_clear_pointer(&subject->recorded, g_ptr_array_unref);
    g_clear_pointer(&subject->by_name, g_hash_table_unref);
    json_decref(subject->record);
    ht_study_free(subject->study);
    g_free(subject->rows);
    g_free(subject->study_path);
    g_free(subject->corrections_path);
    g_free(subject->out_folder);
    g_free(subject);
}

const ht_trial *ht_subject_view(const ht_subject *subject, size_t row, int view) {
    const ht_study *study = subject->study;
    if (study->samples || view < 0 || view > study->further_views)
        return NULL;
    const ht_trial *given =
        view ? &study->further[(size_t)(view - 1) * study->table->rows + row] : &study->trials[row];
    return given->video_path ? given : NULL;
}

ht_clip_settings ht_subject_clip(const ht_subject *subject, const ht_trial *view) {
    return ht_clip_settings_of(&(ht_outcome){.given = view}, &subject->settings);
}
