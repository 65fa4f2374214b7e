#include "pipeline/trials/track_names.h"

#include "datasets/header.h"
#include "pipeline/output/output.h"

enum {
    MAX_NAME_PART_BYTES = 80
};

static void append_safely(GString *name, const char *text) {
    for (size_t limit = name->len + MAX_NAME_PART_BYTES; *text && name->len < limit;
         text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        g_string_append_unichar(name, g_unichar_isalnum(letter) || letter == '-' ? letter : '_');
    }
}

void ht_name_tracks(GArray *outcomes, GPtrArray *names) {
    g_autoptr(GHashTable) uses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < outcomes->len; i++) {
        ht_outcome *outcome = HT_OUTCOME(outcomes, i);
        g_autoptr(GString) name = g_string_new(HT_TRACKS_FOLDER);
        append_safely(name, outcome->participant);
        g_string_append(name, *outcome->participant ? "_" : "");
        append_safely(name, outcome->trial);
        /* Some file systems tell neither letter case nor Unicode forms apart. */
        char *key = ht_column_key(name->str);
        int use = GPOINTER_TO_INT(g_hash_table_lookup(uses, key)) + 1;
        g_hash_table_insert(uses, key, GINT_TO_POINTER(use));
        if (use > 1)
            g_string_append_printf(name, "~%d", use);
        for (int view = 0; outcome->fate == HT_FATE_USED && view < ht_view_count(outcome); view++) {
            ht_outcome *clip = ht_view_at(outcome, view);
            clip->track_name =
                view ? g_strdup_printf("%s.view%d.csv", name->str, clip->given->view + 1)
                     : g_strconcat(name->str, ".csv", NULL);
            g_ptr_array_add(names, clip->track_name);
        }
        if (outcome->track_name && outcome->placing) {
            outcome->placing->track_name = g_strconcat(name->str, ".world.csv", NULL);
            g_ptr_array_add(names, outcome->placing->track_name);
        }
    }
}
