#include "pipeline/run/run_key.h"

#include "core/file.h"
#include "datasets/folder.h"
#include "pipeline/output/store.h"
#include "pipeline/tracking/cache.h"
#include "pipeline/tracking/track_key.h"

static bool append_file(GString *key, const char *path) {
    ht_digest digest = path ? ht_digest_of_file(path) : (ht_digest){0};
    ht_key_append(key, path);
    ht_key_append(key, digest.text);
    return !path || *digest.text;
}

static void append_if_there(GString *key, const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    append_file(key, path);
}

ht_digest ht_tables_digest(const char *study, const char *out_folder) {
    ht_error reading_tells;
    g_autoptr(ht_study_files) files = ht_study_files_find(study, &reading_tells);
    g_autoptr(GString) key = g_string_new(NULL);
    if (!files || !append_file(key, files->trials) || !append_file(key, files->samples))
        return (ht_digest){0};
    append_file(key, files->corrections);
    /* Samples that a run wrote are described by its record. */
    g_autofree char *beside = files->samples ? g_path_get_dirname(files->samples) : NULL;
    if (beside && !ht_file_is_same(beside, out_folder))
        append_if_there(key, beside, HT_RECORD_NAME);
    return ht_digest_of_text(key);
}

static void append_settings(GString *key, const ht_results *results) {
    ht_settings settings = results->settings;
    ht_key_append_options(key,
                          ht_settings_groups(&settings, results->stages & ~HT_STAGE_WORK).list);
    g_string_append_printf(key, "%d", settings.work.seed);
    ht_key_append(key, settings.length_unit);
    ht_key_append(key, settings.analysed);
    g_autofree char *title = ht_report_title(results->study, results->input);
    g_autofree char *start = g_get_current_dir();
    ht_key_append(key, start);
    ht_key_append(key, title);
    ht_key_append(key, results->input);
    for (guint i = 0; i < results->notes->len; i++)
        ht_key_append(key, results->notes->pdata[i]);
}

/* Goes on from the digest so far, so that the text does not grow with the study. */
static void fold(GString *key) {
    g_string_assign(key, ht_digest_of_text(key).text);
}

static bool append_trial(GString *key, const ht_outcome *trial, const ht_cache *cache,
                         GHashTable *calibrations) {
    if (trial->placing && g_hash_table_add(calibrations, trial->placing->calibration)) {
        g_autoptr(GString) text = ht_calibration_format(trial->placing->calibration);
        ht_key_append(key, text->str);
    }
    for (int view = 0; view < ht_view_count(trial); view++) {
        const ht_outcome *clip = ht_view_at(trial, view);
        const char *const texts[] = {clip->participant, clip->trial, clip->video, clip->reason,
                                     clip->remarks};
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            ht_key_append(key, texts[i]);
        if (!ht_cache_append_key(cache, clip, key))
            return false;
    }
    return true;
}

ht_digest ht_run_key(const ht_results *results, const GArray *outcomes, const char *out_folder,
                     const ht_digest *tables) {
    g_autoptr(GString) key = g_string_new(ht_build_digest);
    ht_key_append(key, tables->text);
    ht_key_append(key, out_folder);
    append_settings(key, results);
    g_autoptr(GHashTable) calibrations = g_hash_table_new(NULL, NULL);
    bool is_known = *tables->text;
    for (guint i = 0; is_known && i < outcomes->len; i++) {
        is_known =
            append_trial(key, HT_OUTCOME(outcomes, i), results->settings.cache, calibrations);
        fold(key);
    }
    return is_known ? ht_digest_of_text(key) : (ht_digest){0};
}
