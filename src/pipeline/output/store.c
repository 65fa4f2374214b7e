#include "pipeline/output/store.h"

#include "core/digest.h"
#include "core/file.h"

#include <string.h>
#include <unistd.h>

#define FORMAT_MARK "\nhandtrace store 1 "

enum {
    SEAL_BYTES = sizeof FORMAT_MARK - 1 + HT_DIGEST_LETTERS
};

static char *seal_of(const char *name, const void *bytes, size_t count) {
    g_autofree char *both = g_strconcat(name, ht_digest_of(bytes, count).text, NULL);
    return g_strconcat(FORMAT_MARK, ht_digest_of(both, strlen(both)).text, NULL);
}

bool ht_store_put(const char *folder, const char *name, const void *bytes, size_t count,
                  ht_error *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree char *seal = seal_of(name, bytes, count);
    g_autoptr(GString) content = g_string_new_len(bytes, (gssize)count);
    return ht_file_write(path, g_string_append(content, seal), error);
}

GBytes *ht_store_get(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL), *content = NULL;
    size_t count = 0;
    if (!g_file_get_contents(path, &content, &count, NULL) || count < SEAL_BYTES)
        return NULL;
    count -= SEAL_BYTES;
    g_autofree char *seal = seal_of(name, content, count);
    return memcmp(content + count, seal, SEAL_BYTES) == 0
               ? g_bytes_new_take(g_steal_pointer(&content), count)
               : NULL;
}

void ht_store_prune(const char *folder, GHashTable *kept) {
    g_autoptr(GDir) entries =
        g_file_test(folder, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(folder, 0, NULL);
    for (const char *name; entries && (name = g_dir_read_name(entries));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!kept || !g_hash_table_contains(kept, name))
            unlink(path);
    }
    rmdir(folder);
}
