/* Reads study.ini. Its sections only group the lines for the eye. */
#include "datasets/folder.h"
#include "datasets/header.h"

static bool parse_settings(const char *path, GKeyFile *key_file, ht_error *error) {
    g_autofree char *text = NULL;
    size_t length = 0;
    g_autoptr(GError) cause = NULL;
    if (!g_file_get_contents(path, &text, &length, &cause))
        return ht_fail(error, "cannot be read (%s); check your permissions", cause->message);
    if (!g_utf8_validate_len(text, length, NULL))
        return ht_fail(error, "is not UTF-8 text; save it as UTF-8");
    /* GKeyFile needs a section, and knows no byte-order mark, lone CR or comment after ';'. */
    g_autoptr(GString) content = g_string_new(text);
    g_string_prepend(content, "[study]\n");
    g_string_replace(content, "\xef\xbb\xbf", "", 0);
    g_string_replace(content, "\r", "\n", 0);
    g_string_replace(content, "\n;", "\n#", 0);
    if (g_key_file_load_from_data(key_file, content->str, content->len,
                                  G_KEY_FILE_KEEP_TRANSLATIONS, &cause))
        return true;
    return ht_fail_usage(error, "%s; write each option as name = value", cause->message);
}

static char *option_name(const char *key) {
    return g_strdelimit(ht_column_key(key), "_", '-');
}

static bool apply_key(GKeyFile *key_file, const char *section, const char *key,
                      const ht_option_group *groups, GHashTable *seen, ht_error *error) {
    g_autofree char *name = option_name(key);
    g_autofree char *value = g_key_file_get_value(key_file, section, key, NULL);
    if (!g_hash_table_add(seen, g_strdup(name)))
        return ht_fail_usage(error, "'%s' is given twice; remove one", name);
    if (ht_options_set(groups, name, g_strstrip(value), error))
        return true;
    if (ht_options_find(groups, name, NULL) && (strstr(value, " #") || strstr(value, " ;")))
        return ht_fail_usage(error, "%s = %s: put the comment on a line of its own", name, value);
    return false;
}

/* For a section without lines. */
static bool check_section(const char *section, const ht_option_group *groups, ht_error *error) {
    g_autofree char *name = option_name(section);
    const ht_option *option = ht_options_find(groups, name, NULL);
    return !option || option->kind != HT_OPTION_FLAG ||
           ht_fail_usage(error, "the section [%s] has no effect; did you mean '%s = true'?",
                         section, name);
}

static bool pass(const char *path, ht_problems *problems, ht_error *error) {
    ht_error_prefix(error, "%s", path);
    return ht_problems_pass(problems, 0, error);
}

static bool apply_settings(const char *path, GKeyFile *key_file, const ht_option_group *groups,
                           ht_problems *problems, ht_error *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_auto(GStrv) sections = g_key_file_get_groups(key_file, NULL);
    for (char **section = sections; *section; section++) {
        g_auto(GStrv) keys = g_key_file_get_keys(key_file, *section, NULL, NULL);
        for (char **key = keys; *key; key++)
            if (!apply_key(key_file, *section, *key, groups, seen, error) &&
                !pass(path, problems, error))
                return false;
        if (!*keys && !check_section(*section, groups, error) && !pass(path, problems, error))
            return false;
    }
    return true;
}

bool ht_study_load_settings(const char *path, const ht_option_group *groups, ht_problems *problems,
                            ht_error *error) {
    g_autoptr(ht_study_files) files = ht_study_files_find(path, error);
    if (!files || !files->settings)
        return files != NULL;
    g_autoptr(GKeyFile) key_file = g_key_file_new();
    return parse_settings(files->settings, key_file, error)
               ? apply_settings(files->settings, key_file, groups, problems, error)
               : pass(files->settings, problems, error);
}
