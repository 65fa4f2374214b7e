#include "datasets/import/identity.h"

#include "datasets/pattern.h"

#include <sys/stat.h>

struct ht_identities {
    ht_pattern *pattern;
    GStrv columns;
    GRegex *network; /* what DeepLabCut adds to a video's name */
    GHashTable *shared_stems;
    GHashTable *paths; /* of the files so far, by their trial, their video and their inode */
};

static GHashTable *new_set(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

static const char *const *fields_of(const ht_identities *identities) {
    static const char *const none[] = {NULL};
    return identities->pattern ? ht_pattern_fields(identities->pattern) : none;
}

static bool is_label(const char *field) {
    return !g_str_equal(field, "participant") && !g_str_equal(field, "trial") &&
           !g_str_equal(field, "source_file");
}

/* p1_2DLC_resnet50_reachMay1shuffle1_50000_filtered.csv becomes p1_2.csv. */
static char *without_network(const ht_identities *identities, const char *path) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return g_regex_replace_literal(identities->network, valid, -1, 0, "", 0, NULL);
}

ht_identities *ht_identities_new(const char *pattern, const char *const *paths, ht_error *error) {
    g_autoptr(ht_identities) identities = g_new0(ht_identities, 1);
    identities->shared_stems = new_set();
    identities->paths = new_set();
    identities->network = g_regex_new(
        "(?<=[^/])(DLC|DeepCut)_((?!DLC_)[^/])*shuffle\\d+[^/.]*(?=[^/]*$)", 0, 0, NULL);
    if (pattern && !(identities->pattern = ht_pattern_new(pattern, error)))
        return NULL;
    g_autoptr(GStrvBuilder) columns = g_strv_builder_new();
    g_strv_builder_add_many(columns, "participant", "trial", NULL);
    for (const char *const *field = fields_of(identities); *field; field++)
        if (is_label(*field))
            g_strv_builder_add(columns, *field);
    g_strv_builder_add(columns, "source_file");
    identities->columns = g_strv_builder_end(columns);
    g_autoptr(GHashTable) stems = new_set();
    g_autoptr(GHashTable) names = new_set();
    for (; !pattern && *paths; paths++) {
        char *name = without_network(identities, *paths);
        if (g_hash_table_add(names, name) && !g_hash_table_add(stems, ht_file_stem(name)))
            g_hash_table_add(identities->shared_stems, ht_file_stem(name));
    }
    return g_steal_pointer(&identities);
}

void ht_identities_free(ht_identities *identities) {
    if (!identities)
        return;
    ht_pattern_free(identities->pattern);
    g_strfreev(identities->columns);
    g_regex_unref(identities->network);
    g_hash_table_unref(identities->shared_stems);
    g_hash_table_unref(identities->paths);
    g_free(identities);
}

const char *const *ht_identities_columns(const ht_identities *identities) {
    return (const char *const *)identities->columns;
}

ht_named_trial ht_identity_names(GStrv cells) {
    return (ht_named_trial){cells[0], &cells[1], cells + 2, g_strv_length(cells) - 3};
}

static bool claim(ht_identities *identities, const char *path, char **cells, ht_error *error) {
    struct stat status = {0};
    stat(path, &status);
    ht_named_trial names = ht_identity_names(cells);
    g_autofree char *trial = ht_trial_fields_key(&names);
    g_autofree char *inode = g_strdup_printf("%lx:%lx", status.st_dev, status.st_ino);
    const char *other = status.st_ino ? g_hash_table_lookup(identities->paths, inode) : NULL;
    if (other)
        return ht_fail(error, "is the same file as %s; name it once", other);
    if (!*cells[0] || !*cells[1])
        return ht_fail(error, "its name gives no participant or no trial; rename it");
    if ((other = g_hash_table_lookup(identities->paths, trial)))
        return ht_fail(error,
                       "is trial '%s' of participant '%s', as %s is; change the pattern, or leave "
                       "{trial} out of it so that a file's name is its trial",
                       cells[1], cells[0], other);
    g_hash_table_insert(identities->paths, g_steal_pointer(&trial), (void *)path);
    g_hash_table_insert(identities->paths, g_steal_pointer(&inode), (void *)path);
    return true;
}

/* A video's filtered track lies beside its raw one, and would count as a second trial. Only a
 * pattern that tells the two apart lets both in. */
static bool claim_video(ht_identities *identities, const char *path, const char *video,
                        char **values, ht_error *error) {
    g_autofree char *fields = values ? g_strjoinv("/", values) : NULL;
    g_autofree char *key = g_strconcat(video, "\n", fields, NULL);
    const char *other = g_hash_table_lookup(identities->paths, key);
    if (other)
        return ht_fail(
            error, "tracks the same video as %s; name only one kind, as in *_filtered.csv", other);
    g_hash_table_insert(identities->paths, g_steal_pointer(&key), (void *)path);
    return true;
}

GStrv ht_identities_add(ht_identities *identities, const char *path, ht_error *error) {
    g_autofree char *whole = g_utf8_make_valid(path, -1);
    g_autofree char *video = without_network(identities, path);
    const char *name = video;
    g_auto(GStrv) values = NULL;
    ht_error of_whole_name;
    if (identities->pattern && !(values = ht_pattern_match(identities->pattern, name, error)) &&
        !(values = ht_pattern_match(identities->pattern, name = path, &of_whole_name)))
        return NULL;
    if (!g_str_equal(video, whole) && !claim_video(identities, path, video, values, error))
        return NULL;
    g_autofree char *stem = ht_file_stem(name);
    const char *trial = g_hash_table_contains(identities->shared_stems, stem) ? whole : stem;
    const char *const *fields = fields_of(identities);
    g_auto(GStrv) cells = g_new0(char *, g_strv_length(identities->columns) + 1);
    for (size_t column = 0; identities->columns[column]; column++) {
        const char *cell = column == 0 ? "unknown" : column == 1 ? trial : whole;
        for (size_t i = 0; values && fields[i]; i++)
            if (g_str_equal(fields[i], identities->columns[column]))
                cell = values[i];
        cells[column] = g_strstrip(g_strdup(cell));
    }
    return claim(identities, path, cells, error) ? g_steal_pointer(&cells) : NULL;
}
