/* Each input is read as a menu, as both kinds of vectors, and as a log of tasks. */
#include "predict/menu/log.h"
#include "predict/menu/vector_files.h"
#include "tests/fuzz/fuzz.h"

#include <math.h>

static void read_menu(const char *path) {
    ht_error error;
    g_autoptr(ht_menu) menu = ht_menu_read(path, &error);
    for (guint i = 0; menu && i < menu->leaves->len; i++) {
        g_autofree char *text = ht_menu_path_text(menu->leaves->pdata[i]);
        g_assert_true(ht_menu_find(menu, text, &error) == menu->leaves->pdata[i]);
    }
}

static void read_vectors(const char *path,
                         bool (*read)(const char *, ht_wanted_vectors *, ht_error *)) {
    g_autoptr(GHashTable) vectors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_hash_table_insert(vectors, g_strdup("owl"), NULL);
    ht_wanted_vectors wanted = {0, vectors};
    const double *owl =
        read(path, &wanted, &(ht_error){0}) ? g_hash_table_lookup(vectors, "owl") : NULL;
    for (size_t i = 0; owl && i < wanted.dimensions; i++)
        g_assert_true(isfinite(owl[i]));
}

static void read_log(const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *log = fuzz_link(path, "trials.csv");
    g_autofree char *menu = g_build_filename(folder, "zoo.txt", NULL);
    g_autofree char *words = g_build_filename(folder, "words.vec", NULL);
    g_assert_true(g_file_set_contents(menu, "bird\n  owl\n  hen\nfish\n  eel\n", -1, NULL));
    g_assert_true(g_file_set_contents(words, "bird 1 0\nowl 1 2\nhen 2 1\nfish 0 1\n", -1, NULL));
    ht_menu_settings settings = ht_menu_defaults();
    settings.meaning.vectors = words;
    ht_menu_log_free(ht_menu_log_read(log, &settings, NULL, &(ht_error){0}));
}

void fuzz_file(const char *path) {
    read_menu(path);
    read_vectors(path, ht_word_vectors_read);
    read_vectors(path, ht_sentence_vectors_read);
    read_log(path);
}
