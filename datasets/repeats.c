#include "datasets/repeats.h"

#include <stdbool.h>
#include <string.h>

/* The labels and then the trial. */
static char *long_name(const ht_named_trial *trial, const char *separator) {
    GString *name = g_string_new(NULL);
    for (size_t i = 0; i < trial->label_count; i++)
        g_string_append(g_string_append(name, trial->labels[i]), separator);
    return g_string_free(g_string_append(name, *trial->trial), FALSE);
}

char *ht_trial_fields_key(const ht_named_trial *trial) {
    g_autofree char *rest = long_name(trial, "/");
    return g_strconcat(trial->participant, "/", rest, NULL);
}

static bool names_repeat(const ht_named_trial *trials, size_t count) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++)
        if (!g_hash_table_add(seen,
                              g_strconcat(trials[i].participant, "/", *trials[i].trial, NULL)))
            return true;
    return false;
}

/* No field holds a slash, so that one always serves. */
void ht_name_trials_apart(const ht_named_trial *trials, size_t count, const ht_progress *progress) {
    if (!names_repeat(trials, count))
        return;
    const char *separator = "_";
    for (size_t i = 0; i < count; i++)
        for (size_t label = 0; label < trials[i].label_count; label++)
            separator = strchr(trials[i].labels[label], '_') ? "/" : separator;
    for (size_t i = 0; i < count; i++) {
        char *name = long_name(&trials[i], separator);
        g_free(*trials[i].trial);
        *trials[i].trial = name;
    }
    ht_progress_note(progress,
                     "a participant's trials repeat their names, so each is named with its other "
                     "fields too, as '%s'",
                     *trials[0].trial);
}
